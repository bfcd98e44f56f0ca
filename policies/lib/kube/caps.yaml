apiVersion: portcullis/v1
kind: Library
metadata:
  name: caps
spec:
  summary: To be removed.
  exports: [firstFew, maxCompared, maxNeighbours]

  data:
    # Of the Ingresses that share one host or Service, so many are looked at: a review must not slow down with the
    # cluster.
    maxNeighbours: 20
    # Where a rule compares each of a list with all others, or looks through a whole namespace for a name to suggest,
    # it does so only up to this many, which keeps it far inside its budget.
    maxCompared: 100

  functions:
    firstFew:
      args: [neighbours]
      return: >-
        neighbours.size() > maxNeighbours ? neighbours.slice(0, maxNeighbours) : neighbours
