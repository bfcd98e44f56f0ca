apiVersion: portcullis/v1
kind: Test
cases:
  - name: every type of a key exists
    expression: >-
      settingNames.knownSettings.filter(name, has(settingNames.knownSettings[name].type) && size(typeOf(name)) == 0)
    value: []
  - name: the controller does not trim a number
    expression: >-
      ['60', '0x10', '', '60 ', '1.5'].map(text, isIgnored('keep-alive', text))
    value: [false, false, false, true, true]
  - name: nginx takes spaces, quotes and further directives
    expression: >-
      [' 8k ', '"8k"', '8k; gzip on', '8k;', ''].map(text, isRefused('proxy-buffer-size', text))
    value: [false, false, false, true, true]
  - name: a last comma is harmless unless a line break follows
    expression: >-
      ['', '::1, 10.0.0.0/8,', '10.0.0.0/8,\n', '10.0.0.0/33'].map(text, isRefused('block-cidrs', text))
    value: [false, false, true, true]
  - name: a switch that is on by default
    expression: >-
      [{}, {'ssl-session-cache': 'false'}].map(data, reachesNginx('ssl-session-timeout', data))
    value: [true, false]
  - name: sizes
    expression: >-
      [1000, 16384, 2097152].map(count, sizeTitle(count))
    value: ['1000', 16k, 2m]
