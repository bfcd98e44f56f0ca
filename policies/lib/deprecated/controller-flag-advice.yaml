apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-flag-advice
spec:
  deprecated: true
  summary: What to tell someone whose flag the controller does not have.
  imports: [flag-advice, flag-names]
  let:
    f5FlagCounterparts: flagAdvice.f5FlagCounterparts
    flagTypeExamples: flagAdvice.flagTypeExamples
  functions:
    hasFlag: { args: [name, version], return: 'flagNames.hasFlag(name, version)' }
    isUnknownFlag: { args: [argument, version], return: 'flagAdvice.isUnknown(argument, version)' }
    intendedFlag: { args: [name, version], return: 'flagAdvice.intended(name, version)' }
    flagHistory: { args: [name], return: flagAdvice.history(name) }
    flagAdvice: { args: [argument, version], return: 'flagAdvice.forName(argument, version)' }
    flagValueAdvice: { args: [argument], return: flagAdvice.forValue(argument) }
