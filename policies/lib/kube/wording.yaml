apiVersion: portcullis/v1
kind: Library
metadata:
  name: wording
spec:
  summary: Lists, labels and suggestions as a message writes them.
  imports: [caps]
  exports: [describeLabels, hostTitle, keysTitle, likeliestName, namesTitle, whereElse]

  functions:
    hostTitle:
      args: [host]
      return: >-
        host == '' ? 'the default host' : host

    likeliestName:
      args: [name, neighbours]
      let:
        names: 'neighbours.size() <= caps.maxCompared ? neighbours.map(n, n.name) : []'
      return: nearest(name, names).or(names.filter(other, other.contains(name) || name.contains(other))[?0])

    # A sentence that points at the object that was probably meant, or ''.
    whereElse:
      args: [name, namesakes, neighbours]
      return: >-
        namesakes.size() > 0 ? ' There is one in namespace ' + namesakes[0].namespace + ', where it is not looked for.'
        : likeliestName(name, neighbours).optMap(other, ' Did you mean "' + other + '"?').orValue('')

    keysTitle:
      args: [keys]
      return: >-
        keys.size() == 0 ? 'no keys' : 'only ' + namesTitle(keys)

    describeLabels:
      args: [labels]
      return: labels.transformList(key, value, key + '=' + string(value)).join(',')

    namesTitle:
      args: [names]
      return: >-
        names.size() == 0 ? 'no name'
        : names.size() > 5 ? names.slice(0, 5).join(', ') + ' and ' + string(names.size() - 5) + ' more'
        : names.join(', ')
