apiVersion: portcullis/v1
kind: Library
metadata:
  name: command-lines
spec:
  summary: The flags and words of a container's command line.
  exports: [fileName, flagArgument, flagText, isQuoted, lastFlagValue, mentionsFlag, portIn]

  functions:
    # The value of the last of some flags {name, value} that has a name, if any has.
    lastFlagValue:
      args: [flags, name]
      return: flags.map(flag, flag.name == name, flag.value).last()

    # The argument that sets a flag, if any does. Of several, the last counts.
    flagArgument:
      args: [arguments, name]
      return: arguments.filter(a, a.name == name && a.form == 'long').last()

    # The value of the argument that sets a flag, or the fallback if none does.
    flagText:
      args: [arguments, name, fallback]
      return: flagArgument(arguments, name).optMap(a, a.value).orValue(fallback)

    # Whether a text stands in single or double quotes, which no shell will take off.
    isQuoted:
      args: [text]
      return: >-
        text.matches('^(".*"|\'.*\')$')

    # The port in `8443` or `:8443`, as a list of one or none.
    portIn:
      args: [address]
      return: "[address.substring(address.lastIndexOf(':') + 1)].filter(p, p.matches('^[0-9]{1,5}$')).map(p, int(p))"

    # What stands after the last slash of a path.
    fileName:
      args: [path]
      return: path.substring(path.lastIndexOf('/') + 1)

    # Whether a flag is given a value anywhere on the command line, a script included.
    mentionsFlag:
      args: [container, name]
      return: >-
        commandLine(container, '').exists(w, w.text.contains('--' + name) && !w.text.endsWith('--' + name + '='))
