apiVersion: portcullis/v1
kind: Test
cases:
  - name: a mirror counts
    expression: >-
      ['family', 'version', 'published'].map(k, describe('m.example/k8s/ingress-nginx/controller:v1.9.6')[k])
    value: [upstream, 1.9.6, true]
  - name: F5's image is another product
    expression: >-
      describe('nginx/nginx-ingress:1.9.0').named
    value: false
  - name: a vendor's rebuild is not upstream's
    expression: >-
      describe('mcr.microsoft.com/oss/ingress-nginx/controller:v1.9.6').family
    value: other
  - name: a tag of someone's own is not published
    expression: >-
      describe('registry.k8s.io/ingress-nginx/controller:v1.9.6-patched').published
    value: false
  - name: a folder of someone's own casts doubt
    expression: >-
      ['mirror', 'builds'].map(folder, rebuildDoubt({'family': 'upstream', 'version': '1.9.6',
        'container': {'image': 'corp.example/' + folder + '/ingress-nginx/controller:v1.9.6'}}) != '')
    value: [false, true]
