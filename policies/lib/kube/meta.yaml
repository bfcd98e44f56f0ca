apiVersion: portcullis/v1
kind: Library
metadata:
  name: meta
spec:
  summary: What the metadata of any object says.
  # prettier-ignore
  exports:
    [annotationKeys, annotations, creationTime, id, isTrue, keyName, keyPrefix, labels, name, namespaceOf,
     qualifiedName]

  data:
    trueWords: ['true', 'True', 'TRUE', t, T, '1']

  functions:
    labels:
      args: [object]
      return: object.metadata.?labels.orValue({})

    annotations:
      args: [object]
      return: object.metadata.?annotations.orValue({})

    annotationKeys:
      args: [object]
      return: annotations(object).map(key, key)

    # The namespace of an object; '' if it has none.
    namespaceOf:
      args: [object]
      return: object.metadata.?namespace.orValue('')

    # NAMESPACE/NAME, as indexes and messages write it.
    id:
      args: [object]
      return: namespaceOf(object) + '/' + name(object)

    isTrue:
      args: [text]
      return: text in trueWords

    keyName:
      args: [key]
      return: key.substring(key.indexOf('/') + 1)

    keyPrefix:
      args: [key]
      return: >-
        key.contains('/') ? key.substring(0, key.indexOf('/')) : ''

    # Generated manifests say creationTimestamp: null.
    creationTime:
      args: [object]
      return: "[object.metadata.?creationTimestamp.orValue('')].filter(time, type(time) == string)[?0].orValue('')"

    name:
      args: [object]
      return: object.metadata.?name.orValue('')

    qualifiedName:
      args: [ns, reference]
      return: >-
        reference.contains('/') ? reference.trim() : ns + '/' + reference.trim()
