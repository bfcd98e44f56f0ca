apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-behaviour
spec:
  deprecated: true
  summary: What a controller does, given its release, its flags and its ConfigMap.
  imports: [config, controllers, releases]
  let:
    riskRanks: config.riskRanks
  functions:
    controllerTitle: { args: [controller], return: controllers.title(controller) }
    releaseWithin: { args: [controller, ranges], return: 'releases.within(controller, ranges)' }
    settingOf: { args: [controller, name], return: 'config.setting(controller, name)' }
    validatesPathsStrictly: { args: [controller], return: config.validatesPathsStrictly(controller) }
    refusesDotsInPaths: { args: [controller], return: config.refusesDotsInPaths(controller) }
    riskLevelOf: { args: [controller], return: config.riskLevelOf(controller) }
    allowsSnippets: { args: [controller], return: config.allowsSnippets(controller) }
    dependsOnServiceForAddress: { args: [controller], return: config.dependsOnServiceForAddress(controller) }
    riskOf: { args: [name, controller], return: 'config.riskOf(name, controller)' }
