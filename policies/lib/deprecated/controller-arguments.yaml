apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-arguments
spec:
  deprecated: true
  summary: The settings and ports that follow from a controller's arguments.
  imports: [command-lines, flag-values]
  let:
    controllerFlagDefaults: flagValues.controllerFlagDefaults
    earlierControllerFlagDefaults: flagValues.earlierControllerFlagDefaults
    controllerPortFlags: flagValues.controllerPortFlags
  functions:
    flagArgument: { args: [arguments, name], return: 'commandLines.flagArgument(arguments, name)' }
    flagText: { args: [arguments, name, fallback], return: 'commandLines.flagText(arguments, name, fallback)' }
    isQuoted: { args: [text], return: commandLines.isQuoted(text) }
    flagSetting: { args: [arguments, name, version], return: 'flagValues.flagSetting(arguments, name, version)' }
    portIn: { args: [address], return: commandLines.portIn(address) }
    portsBoundBy: { args: [arguments, version], return: 'flagValues.portsBoundBy(arguments, version)' }
