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
    standardPrefix: nginx.ingress.kubernetes.io/
    # Annotation prefixes of other controllers.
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
    # prettier-ignore
    googleAnnotations:
      [kubernetes.io/ingress.allow-http, kubernetes.io/ingress.global-static-ip-name,
       kubernetes.io/ingress.regional-static-ip-name]

  functions:
    standardNames:
      args: [object]
      return: namesUnder(object, standardPrefix)

    namesUnder:
      args: [object, prefix]
      return: meta.annotationKeys(object).filter(key, key.startsWith(prefix)).map(key, key.substring(prefix.size()))

    # The value under the standard prefix, for rules that may not ask the cluster who serves the Ingress.
    standardValue:
      args: [object, name]
      return: meta.annotations(object)[?standardPrefix + name].orValue('')

    # The other controller that an annotation is for, or ''.
    vendorOf:
      args: [key]
      return: "vendorPrefixes[?(key in googleAnnotations ? 'networking.gke.io' : meta.keyPrefix(key))].orValue('')"

    restrictsSources:
      args: [object, key]
      return: >-
        key.endsWith('list-source-range') && meta.annotations(object)[key] != ''
        && !meta.annotations(object)[key].split(',').exists(item, item.trim() == '0.0.0.0/0')

    hasGoogleAnnotations:
      args: [object]
      return: meta.annotationKeys(object).exists(key, vendorOf(key) == vendorPrefixes['networking.gke.io'])
