apiVersion: portcullis/v1
kind: Library
metadata:
  name: namespaces
spec:
  summary: The cluster's namespaces.
  exports: [labels]

  indexes:
    # The labels of a Namespace, by its name.
    labels:
      kinds: [Namespace]
      keys: object.metadata.name
      value: object.metadata.?labels.orValue({})
