apiVersion: portcullis/v1
kind: Test
object: { apiVersion: v1, kind: Secret, metadata: { name: new, namespace: shop }, stringData: { tls.crt: junk } }
state: [{ apiVersion: v1, kind: Secret, metadata: { name: web-tls, namespace: shop } }]
cases:
  - name: stringData has keys too
    expression: keys(object)
    value: [tls.crt]
  - name: what is no certificate has no names
    expression: '[certifiedNames(object), misplacedLeaf(object)]'
    value: [[], '']
  - name: a slip in the name
    expression: advice('shop/web-tsl')
    value: Use Secret web-tls, or run
  - name: the wrong namespace
    expression: advice('edge/web-tls')
    value: Copy it from namespace shop, or run
