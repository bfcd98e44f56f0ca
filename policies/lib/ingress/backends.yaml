apiVersion: portcullis/v1
kind: Library
metadata:
  name: backends
spec:
  summary: The Services and ports that the paths of an Ingress lead to.
  imports: [classes, ingress, meta, other-controllers, services]
  exports: [resolved]

  functions:
    # The backends of an Ingress, each once, as {written, name, port, services, ports}. `services` has the Service if it
    # is in sight, and `ports` has the ports of that Service that the backend means.
    resolved:
      args: [object]
      return: ingress.distinctServices(object).map(backend, resolve(object, backend))

    resolve:
      args: [object, backend]
      let:
        name: backend.?name.orValue('')
        port: ingress.backendPort(backend)
        found: cluster.seen('services.byId', meta.namespaceOf(object) + '/' + name)
      return:
        written: backend
        name: name
        port: port
        services: found
        ports: 'found.size() == 0 ? [] : otherControllers.portsRoutedTo(found[0], port, classes.ownRoute(object))'
