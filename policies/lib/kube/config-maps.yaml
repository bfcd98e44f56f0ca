apiVersion: portcullis/v1
kind: Library
metadata:
  name: config-maps
spec:
  summary: Which ConfigMaps exist.
  imports: [meta]
  exports: [byId]

  indexes:
    # Whether a ConfigMap exists, by NAMESPACE/NAME.
    byId:
      kinds: [ConfigMap]
      keys: meta.id(object)
      value: 'true'
