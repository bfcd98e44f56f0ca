apiVersion: portcullis/v1
kind: Test
cases:
  - name: the parts of an entry
    expression: >-
      entryOf('shop/git:ssh:PROXY')
    value: { isWellFormed: true, namespace: shop, name: git, port: ssh }
  - name: other data with numbers for keys
    expression: >-
      ['shop/git:22', 'http://shop:80', 'git:22', 'Not found'].map(text, isEntry('22', text))
    value: [true, false, false, false]
