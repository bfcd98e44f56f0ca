apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
cases:
  - name: names past five are counted
    expression: namesTitle(['a', 'b', 'c', 'd', 'e', 'f'])
    value: a, b, c, d, e and 1 more
  - name: a name that holds the other
    expression: "likeliestName('web', [{'name': 'database'}, {'name': 'web-frontend'}])"
    value: web-frontend
  - name: nothing is close
    expression: "whereElse('web', [], [{'name': 'database'}])"
    value: ''
