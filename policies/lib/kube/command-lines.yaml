apiVersion: portcullis/v1
kind: Library
metadata:
  name: command-lines
spec:
  summary: The flags and words of a container's command line.
  exports: [fileName, flagArgument, flagText, isQuoted, lastFlagValue, mentionsFlag, portIn]

  functions:
    lastFlagValue:
      args: [flags, name]
      return: flags.filter(flag, flag.name == name).map(flag, flag.value).last()

    # The argument that sets a flag, if any does. Of several, the last counts.
    flagArgument:
      args: [arguments, name]
      return: arguments.filter(a, a.name == name && a.form == 'long').last()

    flagText:
      args: [arguments, name, fallback]
      return: flagArgument(arguments, name).optMap(a, a.value).orValue(fallback)

    isQuoted:
      args: [text]
      return: >-
        text.matches('^(".*"|\'.*\')$')

    # The port in `8443` or `:8443`, as a list of one or none.
    portIn:
      args: [address]
      return: "[address.substring(address.lastIndexOf(':') + 1)].filter(p, p.matches('^[0-9]{1,5}$')).map(p, int(p))"

    fileName:
      args: [path]
      return: path.substring(path.lastIndexOf('/') + 1)

    # Whether a flag is given a value anywhere on the command line, a script included.
    mentionsFlag:
      args: [container, name]
      return: >-
        commandLine(container, '').exists(w, w.text.contains('--' + name) && !w.text.endsWith('--' + name + '='))
