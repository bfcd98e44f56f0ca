apiVersion: portcullis/v1
kind: Test
cases:
  - name: a published digest
    expression: >-
      releaseOf('sha256:56633bd00dab33d900000000')
    value: 0.34.0
  - name: another digest, and none
    expression: >-
      [releaseOf('sha256:0123456789abcdef00'), releaseOf('')]
    value: ['', '']
  - name: the second digest of a release is its chroot image
    expression: >-
      controllerDigests['1.12.1'].map(digits, isChroot('sha256:' + digits))
    value: [false, true]
  - name: a release that was published without a digest proves nothing
    expression: >-
      ['0.30.0', '0.34.0', '0.35.0'].map(release, differsFrom('sha256:56633bd00dab33d900000000', release))
    value: [false, false, true]
