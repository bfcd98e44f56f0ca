apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-settings
spec:
  deprecated: true
  summary: What a controller's ConfigMap sets.
  imports: [config]
  let:
    controllerSettingKeys: config.controllerSettingKeys
  functions:
    controllerSettings: { args: [controller], return: config.settings(controller) }
  indexes:
    settingsByConfigMap: config.settingsByConfigMap
