apiVersion: portcullis/v1
kind: Test
cases:
  - name: a slip
    expression: >-
      intended('ingres-class', '1.9.6')
    value: ingress-class
  - name: a flag of F5's
    expression: >-
      intended('external-service', '1.9.6')
    value: publish-service
  - name: a flag that was removed
    expression: >-
      history('sort-backends')
    value: ' It was in 0.9.0 to 0.21.0.'
  - name: a flag that came later
    expression: >-
      forName({'form': 'long', 'name': 'election-ttl', 'text': '--election-ttl=1s'}, '1.9.6')
    value: Remove --election-ttl, or use controller 1.11.0 or later.
  - name: a duration without its unit
    expression: >-
      forValue({'name': 'sync-period', 'value': '30'})
    value: Write --sync-period=30s
