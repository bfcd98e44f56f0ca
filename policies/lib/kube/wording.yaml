apiVersion: portcullis/v1
kind: Library
metadata:
  name: wording
spec:
  summary: Lists, labels and suggestions as a message writes them.
  exports: [describeLabels, hostTitle, keysTitle, likeliestName, namesTitle, whereElse]

  functions:
    # A host as a message names it; '' is the default host.
    hostTitle:
      args: [host]
      return: >-
        host == '' ? 'the default host' : host

    # The name of the neighbour that a name was probably meant for, if one is close and there are at most 100.
    likeliestName:
      args: [name, neighbours]
      let:
        # Among more, some name is always close, and a review would slow down for a mere hint.
        names: 'neighbours.size() <= 100 ? neighbours.map(n, n.name) : []'
      return: nearest(name, names).or(names.findFirst(other, other.contains(name) || name.contains(other)))

    # A sentence that points at the object that was probably meant, or ''.
    whereElse:
      args: [name, namesakes, neighbours]
      return: >-
        namesakes.size() > 0 ? ' There is one in namespace ' + namesakes[0].namespace + ', where it is not looked for.'
        : likeliestName(name, neighbours).optMap(other, ' Did you mean "' + other + '"?').orValue('')

    # The keys that an object has, for a message: 'no keys', or 'only a, b'.
    keysTitle:
      args: [keys]
      return: >-
        keys.size() == 0 ? 'no keys' : 'only ' + namesTitle(keys)

    # Labels as kubectl writes them: app=web,tier=front.
    describeLabels:
      args: [labels]
      return: labels.transformList(key, value, key + '=' + string(value)).join(',')

    # Names for a message: the first five, and how many more there are.
    namesTitle:
      args: [names]
      return: >-
        names.size() == 0 ? 'no name'
        : names.size() > 5 ? names.slice(0, 5).join(', ') + ' and ' + string(names.size() - 5) + ' more'
        : names.join(', ')
