apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Service,
    metadata: { name: front, namespace: shop },
    spec: { selector: { app: web }, ports: [{ name: http, port: 80, targetPort: http }] },
  }
cases:
  - name: a database by number
    expression: "rawProtocolOf({'port': 5432})"
    value: PostgreSQL
  - name: its name on a web port is its web interface
    expression: "rawProtocolOf({'name': 'redis', 'port': 8080})"
    value: ''
  - name: port 443 alone does not expect TLS
    expression: "[8080, 8443].map(target, expectsTls({'port': 443, 'targetPort': target}))"
    value: [false, true]
  - name: the name http proves nothing
    expression: "speaksPlainHttp({'name': 'http', 'port': 9200}, {'ports': []})"
    value: false
