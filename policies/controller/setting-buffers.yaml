apiVersion: portcullis/v1
kind: Policy
metadata:
  name: setting-buffers
spec:
  summary: Buffer settings in the controller's ConfigMap that do not fit together stop nginx from reloading.
  kinds: [ConfigMap]
  imports: [controllers, setting-names, setting-values]
  let:
    readers: settingNames.readers(object, 'configmap').filter(c, settingNames.isDescribed(c))
    # Releases differ only in the busy size, so one that has it is the one to ask.
    controller: readers.findFirst(c, settingValues.bufferSizes(c, object.data).busy > 0).orValue(readers[0])
    buffers: settingValues.bufferSizes(controller, object.data)
    bufferSize: settingValues.sizeTitle(buffers.size)
    # Left to itself, nginx takes two buffers, or what a snippet says.
    busyBytes: 'buffers.busy == 0 ? 2 * buffers.size : buffers.busy'
    busySize: settingValues.sizeTitle(busyBytes)
    isLeftToSnippet: buffers.busy == 0 && object.data.exists(key, text, text.contains('proxy_busy_buffers_size'))
    outcome: "'nginx refuses that, so no Ingress of ' + controllers.title(controller) + ' gets updates.'"
  when: size(readers) > 0 && has(object.data) && buffers.size > 0 && buffers.busy >= 0
  rules:
    - name: busy-size-too-small
      action: warn
      let:
        source: "'proxy-busy-buffers-size' in object.data ? '' : ' by default'"
      when: busyBytes < buffers.size
      field: object.data['proxy-busy-buffers-size']
      value: ${bufferSize}
      message: proxy-busy-buffers-size is ${busySize}${source}, less than one buffer of ${bufferSize}. ${outcome}
      symptom: >-
        "proxy_busy_buffers_size" must be equal to or greater than the maximum of the value of "proxy_buffer_size"
      fix: 'Set proxy-busy-buffers-size: "${bufferSize}".'

    - name: too-few
      action: warn
      let:
        needed: (busyBytes + buffers.size - 1) / buffers.size + 1
      when: buffers.number < 2 || buffers.number < needed && !isLeftToSnippet
      field: object.data['proxy-buffers-number']
      value: ${string(needed)}
      message: >-
        proxy-buffers-number is ${buffers.number}, too few buffers of ${bufferSize} for a busy size of ${busySize} and
        one to spare. ${outcome}
      symptom: >-
        "proxy_busy_buffers_size" must be less than the size of all "proxy_buffers" minus one buffer
      fix: 'Set proxy-buffers-number: "${needed}".'

    - name: temp-file-too-small
      action: warn
      let:
        fileSize: settingValues.sizeTitle(buffers.tempFile)
      when: buffers.tempFile > 0 && buffers.tempFile < buffers.size
      field: object.data['proxy-max-temp-file-size']
      message: proxy-max-temp-file-size is ${fileSize}, less than one buffer of ${bufferSize}. ${outcome}
      symptom: '"proxy_max_temp_file_size" must be equal to zero to disable temporary files usage'
      fix: Set it to at least "${bufferSize}", or to "0" for no temporary files.
