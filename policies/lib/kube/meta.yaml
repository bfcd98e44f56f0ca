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
    # The spellings that Go's strconv.ParseBool reads as true.
    trueWords: ['true', 'True', 'TRUE', t, T, '1']

  functions:
    # The labels of an object; empty if it has none.
    labels:
      args: [object]
      return: object.metadata.?labels.orValue({})

    # The annotations of an object; empty if it has none.
    annotations:
      args: [object]
      return: object.metadata.?annotations.orValue({})

    # The keys of an object's annotations, as a list.
    annotationKeys:
      args: [object]
      return: annotations(object).map(key, key)

    # The namespace of an object; '' if it has none.
    namespaceOf:
      args: [object]
      return: object.metadata.?namespace.orValue('')

    # The NAMESPACE/NAME of an object, as indexes and messages write it.
    id:
      args: [object]
      return: namespaceOf(object) + '/' + name(object)

    # Whether Go's strconv.ParseBool reads a text as true.
    isTrue:
      args: [text]
      return: text in trueWords

    # What stands after the slash of PREFIX/NAME or NAMESPACE/NAME; the whole text if it has none.
    keyName:
      args: [key]
      return: key.substring(key.indexOf('/') + 1)

    # What stands before the slash of PREFIX/NAME or NAMESPACE/NAME; '' if it has none.
    keyPrefix:
      args: [key]
      return: >-
        key.contains('/') ? key.substring(0, key.indexOf('/')) : ''

    # The creationTimestamp of an object; '' if it has none, or null as generated manifests do.
    creationTime:
      args: [object]
      return: "[object.metadata.?creationTimestamp.orValue('')].filter(time, type(time) == string)[?0].orValue('')"

    # The name of an object; '' if it has only a generateName.
    name:
      args: [object]
      return: object.metadata.?name.orValue('')

    # A reference as NAMESPACE/NAME, in the given namespace unless it names another.
    qualifiedName:
      args: [ns, reference]
      return: >-
        reference.contains('/') ? reference.trim() : ns + '/' + reference.trim()
