apiVersion: portcullis/v1
kind: Library
metadata:
  name: prefixes
spec:
  summary: Which controller an annotation is written for.
  imports: [meta]
  # prettier-ignore
  exports:
    [hasGoogleAnnotations, namesUnder, restrictsSources, standardNames, standardPrefix, standardValue, vendorOf,
     vendorPrefixes]

  data:
    # The prefix under which ingress-nginx reads annotations, unless --annotations-prefix names another.
    standardPrefix: nginx.ingress.kubernetes.io/
    # The names of other controllers, by the prefix of their annotations.
    vendorPrefixes:
      nginx.org: F5's NGINX Ingress Controller
      nginx.com: F5's NGINX Ingress Controller
      traefik.ingress.kubernetes.io: Traefik
      haproxy.org: HAProxy
      haproxy-ingress.github.io: HAProxy Ingress
      haproxy.router.openshift.io: OpenShift's router
      konghq.com: Kong
      projectcontour.io: Contour
      alb.ingress.kubernetes.io: the AWS Load Balancer Controller
      appgw.ingress.kubernetes.io: Azure Application Gateway
      ingress.gcp.kubernetes.io: Google Cloud's controller
      networking.gke.io: Google Cloud's controller
    # Annotations of Google Cloud's controller that lack its prefix.
    # prettier-ignore
    googleAnnotations:
      [kubernetes.io/ingress.allow-http, kubernetes.io/ingress.global-static-ip-name,
       kubernetes.io/ingress.regional-static-ip-name]

  checks:
    vendorPrefixes: "key == '' || key.contains('/') ? 'Write the prefix without its slash, such as nginx.org.' : ''"

  functions:
    # The names of an object's annotations under the standard prefix, without that prefix.
    standardNames:
      args: [object]
      return: namesUnder(object, standardPrefix)

    # The names of an object's annotations under a prefix that ends in a slash, without that prefix.
    namesUnder:
      args: [object, prefix]
      return: meta.annotationKeys(object).filter(key, key.startsWith(prefix)).map(key, key.substring(prefix.size()))

    # The value of an annotation under the standard prefix, or ''. It suits rules that may not ask the cluster who
    # serves the Ingress.
    standardValue:
      args: [object, name]
      return: meta.annotations(object)[?standardPrefix + name].orValue('')

    # The name of the other controller that an annotation key is for, or ''.
    vendorOf:
      args: [key]
      return: "vendorPrefixes[?(key in googleAnnotations ? 'networking.gke.io' : meta.keyPrefix(key))].orValue('')"

    # Whether an object's annotation, given by its key, is an allow-list or deny-list that tells client addresses apart.
    restrictsSources:
      args: [object, key]
      let:
        ranges: meta.annotations(object)[key]
      return: key.endsWith('list-source-range') && ranges != '' && !ranges.split(',').exists(r, r.trim() == '0.0.0.0/0')

    # Whether an object has an annotation for Google Cloud's controller.
    hasGoogleAnnotations:
      args: [object]
      return: meta.annotationKeys(object).exists(key, vendorOf(key) == vendorPrefixes['networking.gke.io'])
