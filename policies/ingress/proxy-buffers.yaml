apiVersion: portcullis/v1
kind: Policy
metadata:
  name: proxy-buffers
spec:
  summary: Buffer settings that do not fit together stop nginx from reloading, for every Ingress.
  kinds: [Ingress]
  imports: [annotations, config, nginx]
  let:
    controller: nginx.controller(object)
    nginxPrefix: annotations.prefix(object)
    nginxTitle: nginx.title(object)
    busySizeIsSet: >-
      'proxy-busy-buffers-size' in annotations.names(object)
      || config.setting(controller, 'proxy-busy-buffers-size') != ''
    # Other releases leave it to nginx, which takes two buffers.
    busySizeIsFixed: inVersions(controller.version, '1.13.0..1.13.1')
  when: "'proxy-buffer-size' in annotations.names(object) || 'proxy-buffers-number' in annotations.names(object)"
  rules:
    - name: busy-size-too-small
      action: warn
      let:
        size: annotations.value(object, 'proxy-buffer-size').lowerAscii()
        bytes: "int(size.find('[0-9]+')) * (size.endsWith('m') ? 1048576 : size.endsWith('k') ? 1024 : 1)"
      when: >-
        busySizeIsFixed && size.matches('^[0-9]{1,9}[km]?$') && bytes > 8192 && !busySizeIsSet
        && !annotations.isCanary(object)
      field: object.metadata.annotations[nginxPrefix + 'proxy-busy-buffers-size']
      value: ${size}
      message: >-
        proxy-buffer-size is ${size}, but ${nginxTitle} keeps proxy-busy-buffers-size at 8k. nginx refuses that pair, so
        no Ingress of that controller gets updates.
      symptom: >-
        "proxy_busy_buffers_size" must be equal to or greater than the maximum of the value of "proxy_buffer_size"
      fix: 'Add the annotation "${nginxPrefix}proxy-busy-buffers-size: ${size}", or upgrade to 1.13.2.'
    - name: too-few
      action: warn
      let:
        number: annotations.value(object, 'proxy-buffers-number')
      when: (number == '1' || (number == '2' && !busySizeIsSet && !busySizeIsFixed)) && !annotations.isCanary(object)
      field: object.metadata.annotations[nginxPrefix + 'proxy-buffers-number']
      value: '4'
      message: >-
        proxy-buffers-number is ${number}, but nginx needs two busy buffers and one to spare. It refuses the
        configuration, so no Ingress of ${nginxTitle} gets updates.
      symptom: >-
        "proxy_busy_buffers_size" must be less than the size of all "proxy_buffers" minus one buffer
      fix: Set it to "4".
