apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: v1
  kind: ConfigMap
  metadata: { name: settings, namespace: edge }
stateFiles: [settings.state.yaml]
cases:
  - name: larger buffers alone
    set:
      data: { proxy-buffer-size: 16k }
    expect: []
  - name: a release with a fixed busy size
    set:
      data: { proxy-buffer-size: 16k }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.13.1' } }
    expect: [{ rule: busy-size-too-small, value: 16k, message: 8k by default }]
  - name: a busy size below one buffer
    set:
      data: { proxy-buffer-size: 16k, proxy-busy-buffers-size: 8k }
    expect: [busy-size-too-small]
  - name: a release that ignores the busy size
    set:
      data: { proxy-buffer-size: 16k, proxy-busy-buffers-size: 8k }
    setState: { Pod/main: { 'spec.containers[0].image': 'registry.k8s.io/ingress-nginx/controller:v1.12.1' } }
    expect: []
  - name: a busy size above the buffers
    set:
      data: { proxy-busy-buffers-size: 64k }
    expect: [{ rule: too-few, value: '17' }]
  - name: all buffers but one may be busy
    set:
      data: { proxy-busy-buffers-size: 12k }
    expect: []
  - name: two buffers
    set:
      data: { proxy-buffers-number: '2' }
    expect: [{ rule: too-few, value: '3' }]
  - name: two buffers and a busy size in a snippet
    set:
      data: { proxy-buffers-number: '2', http-snippet: proxy_busy_buffers_size 4k; }
    expect: []
  - name: a temporary file below one buffer
    set:
      data: { proxy-max-temp-file-size: '1024' }
    expect: [temp-file-too-small]
  - name: no temporary files
    set:
      data: { proxy-max-temp-file-size: '0' }
    expect: []
  - name: what is no size is left to setting-value
    set:
      data: { proxy-buffer-size: 1g, proxy-buffers-number: '2' }
    expect: []
