apiVersion: portcullis/v1
kind: Library
metadata:
  name: images
spec:
  summary: Which images hold ingress-nginx, and what each release's image expects of its container.
  imports: [digests, releases]
  # prettier-ignore
  exports:
    [controllerAuthPath, controllerRepositories, controllerUsers, describe, hasUpstreamFiles, onWritableVolume,
     pathsWrittenInImage, rebuildDoubt]

  data:
    # The family of each controller image, by the end of its repository's path, so that mirrors count. F5's
    # nginx/nginx-ingress is another product.
    controllerRepositories:
      /ingress-nginx/controller: upstream
      /ingress-nginx/controller-chroot: upstream
      /google_containers/nginx-ingress-controller: upstream
      /kubernetes-ingress-controller/nginx-ingress-controller: upstream
      /kubernetes-ingress-controller/nginx-ingress-controller-amd64: upstream
      /kubernetes-ingress-controller/nginx-ingress-controller-arm: upstream
      /kubernetes-ingress-controller/nginx-ingress-controller-arm64: upstream
      /kubernetes-ingress-controller/nginx-ingress-controller-ppc64le: upstream
      /kubernetes-ingress-controller/nginx-ingress-controller-s390x: upstream
      /rancher/nginx-ingress-controller: rancher
      /bitnami/nginx-ingress-controller: bitnami
    # The tags that each family publishes. Any other may be someone's own build.
    controllerTags:
      upstream: ^v?[0-9.]+$
      rancher: ^(v|nginx-)?[0-9.]+-(rancher|hardened)[0-9]+$
      bitnami: ^[0-9.]+(-debian-[0-9]+(-r[0-9]+)?)?$
    # By release, the `uid` that owns the files of upstream's and Rancher's images, and the `user` that they name.
    controllerUsers:
      0.9.0..0.15.0: { uid: 0, user: root }
      0.16.0..0.17.1: { uid: 33, user: www-data }
      0.18.0..0.19.0: { uid: 33, user: root }
      0.20.0..0.26.2: { uid: 33, user: www-data }
      0.27.0..: { uid: 101, user: www-data }
    # What upstream's and Rancher's images write at every start. The /run of early releases is left out, because a
    # volume may be at /var/run instead.
    controllerWrittenPaths:
      0.9.0..0.15.0: [/ingress-controller/ssl, /etc/nginx/nginx.conf, /tmp]
      0.16.0..1.1.3: [/etc/ingress-controller/ssl, /etc/nginx/nginx.conf, /tmp]
      1.2.0..: [/etc/ingress-controller/ssl, /etc/nginx/nginx.conf, /tmp/nginx]
    # The folder in which the controller writes password files, once an Ingress asks for basic authentication.
    controllerAuthPath: /etc/ingress-controller/auth
    # Parts of the names of images that a vendor builds from upstream's source, with a user and files of its own.
    # prettier-ignore
    rebuildMarks:
      [mcr.microsoft.com/, mcr.azure.cn/, /oss/v2/, /oss/kubernetes/, cgr.dev/, chainguard, dhi.io/, dso.mil/,
       ironbank/, suse.com/, apps.rancher.io/, redhat.io/, oracle.com/, vmware.com/, herodevs]
    # The registries in which upstream itself publishes the controller.
    upstreamRegistries: [registry.k8s.io, k8s.gcr.io]
    # What the folders of a registry are called when they hold copies.
    mirrorPattern: mirror|proxy|cache|remote|upstream|k8s|kubernetes|gcr|quay|docker

  checks:
    controllerRepositories: >-
      !key.matches('^(/[a-z0-9][a-z0-9._-]*)+$') ? repositoryAdvice(key)
      : value in controllerTags ? ''
      : 'Its family must be one of ' + controllerTags.map(family, family).join(', ') + '.'
    controllerTags: "isRe2(value) ? '' : 'It is not a regular expression in RE2 syntax.'"
    controllerUsers: >-
      type(value.?uid.orValue('')) != int || !has(value.user) ? 'It needs a uid and a user.'
      : releases.keyProblem(key, controllerUsers)
    controllerWrittenPaths: >-
      value.all(path, path.startsWith('/')) ? releases.keyProblem(key, controllerWrittenPaths)
      : 'Each path must start with a slash.'
    rebuildMarks: "value == '' ? 'An empty mark is part of every image.' : ''"
    upstreamRegistries: "value.matches('^[^/]+$') ? '' : 'Write the host of the registry, without a path.'"

  functions:
    # What an image reference tells: {family, named, version, published, taggedLikeUpstream, untagged, chroot}.
    # `version` is '' if neither digest nor tag tells, and `published` is true of a family's own build of a known one.
    describe:
      args: [reference]
      let:
        image: parseImage(reference)
        pinned: digests.releaseOf(image.digest)
        pathFamily: forImage(reference, controllerRepositories).orValue('other')
        family: >-
          pinned != '' ? 'upstream' : pathFamily == 'upstream' && isVendorRebuild(reference) ? 'other' : pathFamily
        namedController: >-
          pathFamily != 'other'
          || image.repository.matches('(nginx-ingress|ingress-nginx)-controller(-chroot|-fips|-amd64|-arm64)?$')
        release: "pinned != '' ? pinned : releaseIn(image.tag)"
        # A private image may number its own builds, so its tag counts only where it reads like upstream's.
        readsLikeRelease: releases.isRelease(release) && (image.tag.startsWith('v') || !release.startsWith('1.0.'))
        believable: family != 'other' || namedController && readsLikeRelease
        version: "believable && inVersions(release, releases.controllerVersions) ? release : ''"
      return:
        family: family
        named: family != 'other' || namedController
        version: version
        published: pinned != '' || family != 'other' && version != '' && image.tag.matches(controllerTags[family])
        taggedLikeUpstream: image.tag.matches('^v[0-9.]+$|^0[.][0-9.]+$')
        untagged: family == 'upstream' && pinned == '' && image.tag in ['', 'latest']
        chroot: "pinned != '' ? digests.isChroot(image.digest) : image.repository.endsWith('-chroot')"

    # Whether a controller's image is known to have upstream's files and user. Bitnami's keeps its files elsewhere, and
    # lets any UID write them.
    hasUpstreamFiles:
      args: [controller]
      return: controller.published && controller.family in ['upstream', 'rancher']

    # Whether a writable volume holds a path of a controller's container. The chroot image keeps its paths under /chroot
    # and links to them, so the volume may be at either place.
    onWritableVolume:
      args: [object, controller, path]
      return: >-
        (controller.chroot ? [path, '/chroot' + path] : [path])
          .exists(p, mountAt(podSpecOf(object), controller.container, p).optMap(mount, mount.writable).orValue(false))

    # The paths that a controller writes as it starts, and that no writable volume holds.
    pathsWrittenInImage:
      args: [object, controller]
      return: >-
        forVersion(controller.version, controllerWrittenPaths).orValue([])
          .filter(p, !onWritableVolume(object, controller, p))

    isVendorRebuild:
      args: [reference]
      return: rebuildMarks.exists(mark, reference.contains(mark))

    # The doubt of a rule about the files of upstream's image, or ''. Path and tag do not prove the image under a folder
    # of someone's own, nor in another registry with a digest that is no release's.
    rebuildDoubt:
      args: [controller]
      let:
        image: parseImage(controller.container.image)
        folders: image.repository.split('/')
        ownFolder: folders.slice(0, math.greatest(size(folders) - 2, 0)).join('/')
        isOriginal: image.registry in upstreamRegistries || digests.releaseOf(image.digest) != ''
        looksMirrored: >-
          ownFolder == '' || ownFolder.matches(mirrorPattern) || image.registry.matches('mirror|proxy|cache')
        isCopy: looksMirrored && !digests.differsFrom(image.digest, controller.version)
      return: >-
        controller.family != 'upstream' || isOriginal || isCopy ? ''
        : "That holds if this image is a copy of upstream's, and may not if it is a rebuild."

    repositoryAdvice:
      args: [written]
      let:
        host: written.find('^[^/]*[.:][^/]*/')
        path: written.substring(size(host)).lowerAscii().find('[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*')
      return: >-
        "Write the end of the repository's path, from a slash and without registry or tag, such as /"
        + (path == '' ? 'team/controller' : path) + '.'
