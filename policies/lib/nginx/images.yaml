apiVersion: portcullis/v1
kind: Library
metadata:
  name: images
spec:
  summary: Which images hold ingress-nginx, and what each release's image expects of its container.
  imports: [digests]
  # prettier-ignore
  exports:
    [controllerAuthPath, controllerUsers, describe, hasUpstreamFiles, isRelease, lastControllerRelease,
     onWritableVolume, pathsWrittenInImage, rebuildDoubt]

  data:
    # By the end of the repository's path, so that mirrors count. F5's nginx/nginx-ingress is another product.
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
    # The tables of the controller-* libraries hold for these releases, and say nothing of any other.
    controllerVersions: 0.9.0..1.15.1
    lastControllerRelease: 1.15.1
    controllerReleases: >-
      0.9.0 0.10.0 0.10.1 0.10.2 0.11.0 0.12.0 0.13.0 0.14.0 0.15.0 0.16.0 0.16.1 0.16.2 0.17.0 0.17.1 0.18.0 0.19.0
      0.20.0 0.21.0 0.22.0 0.23.0 0.24.0 0.24.1 0.25.0 0.25.1 0.26.0 0.26.1 0.26.2 0.27.0 0.27.1 0.28.0 0.29.0 0.30.0
      0.31.0 0.31.1 0.32.0 0.33.0 0.34.0 0.34.1 0.35.0 0.40.0 0.40.1 0.40.2 0.41.0 0.41.1 0.41.2 0.42.0 0.43.0 0.44.0
      0.45.0 0.46.0 0.47.0 0.48.1 0.49.0 0.49.1 0.49.2 0.49.3 0.50.0 0.51.0 1.0.0 1.0.1 1.0.2 1.0.3 1.0.4 1.0.5 1.1.0
      1.1.1 1.1.2 1.1.3 1.2.0 1.2.1 1.3.0 1.3.1 1.4.0 1.5.1 1.6.4 1.7.0 1.7.1 1.8.0 1.8.1 1.8.2 1.8.4 1.8.5 1.9.0 1.9.1
      1.9.3 1.9.4 1.9.5 1.9.6 1.10.0 1.10.1 1.10.2 1.10.3 1.10.4 1.10.5 1.10.6 1.11.0 1.11.1 1.11.2 1.11.3 1.11.4
      1.11.5 1.11.6 1.11.7 1.11.8 1.12.0 1.12.1 1.12.2 1.12.3 1.12.4 1.12.5 1.12.6 1.12.7 1.12.8 1.13.0 1.13.1 1.13.2
      1.13.3 1.13.4 1.13.5 1.13.6 1.13.7 1.13.8 1.13.9 1.14.0 1.14.1 1.14.2 1.14.3 1.14.4 1.14.5 1.15.0 1.15.1
    # The rest is true of upstream's and Rancher's images. `uid` owns the files; `user` is the image's USER.
    controllerUsers:
      0.9.0..0.15.0: { uid: 0, user: root }
      0.16.0..0.17.1: { uid: 33, user: www-data }
      0.18.0..0.19.0: { uid: 33, user: root }
      0.20.0..0.26.2: { uid: 33, user: www-data }
      0.27.0..: { uid: 101, user: www-data }
    # Written at every start. The directory for basic authentication is written only once an Ingress asks for it,
    # and the /run of early releases is left out because a volume may be at /var/run instead.
    controllerWrittenPaths:
      0.9.0..0.15.0: [/ingress-controller/ssl, /etc/nginx/nginx.conf, /tmp]
      0.16.0..1.1.3: [/etc/ingress-controller/ssl, /etc/nginx/nginx.conf, /tmp]
      1.2.0..: [/etc/ingress-controller/ssl, /etc/nginx/nginx.conf, /tmp/nginx]
    controllerAuthPath: /etc/ingress-controller/auth
    # Parts of the names of images that a vendor builds from upstream's source, with a user and files of its own.
    # prettier-ignore
    rebuildMarks:
      [mcr.microsoft.com/, mcr.azure.cn/, /oss/v2/, /oss/kubernetes/, cgr.dev/, chainguard, dhi.io/, dso.mil/,
       ironbank/, suse.com/, apps.rancher.io/, redhat.io/, oracle.com/, vmware.com/, herodevs]
    upstreamRegistries: [registry.k8s.io, k8s.gcr.io]
    # What the folders of a registry are called when they hold copies.
    mirrorPattern: mirror|proxy|cache|remote|upstream|k8s|kubernetes|gcr|quay|docker

  functions:
    # `version` is empty if neither digest nor tag tells. `published` is true of a family's own build of a known
    # version.
    describe:
      args: [reference]
      let:
        image: parseImage(reference)
        path: "'/' + image.repository"
        pinned: digests.releaseOf(image.digest)
        pathFamily: >-
          controllerRepositories.filter(ending, path.endsWith(ending)).first()
            .optMap(ending, controllerRepositories[ending]).orValue('other')
        family: >-
          pinned != '' ? 'upstream' : pathFamily == 'upstream' && isVendorRebuild(reference) ? 'other' : pathFamily
        namedController: >-
          pathFamily != 'other'
          || path.matches('(nginx-ingress|ingress-nginx)-controller(-chroot|-fips|-amd64|-arm64)?$')
        release: "pinned != '' ? pinned : releaseIn(image.tag)"
        # A private image may number its own builds, so its tag counts only where it reads like upstream's.
        believable: >-
          family != 'other'
          || namedController && isRelease(release) && (image.tag.startsWith('v') || !release.startsWith('1.0.'))
        version: "believable && inVersions(release, controllerVersions) ? release : ''"
      return:
        family: family
        named: family != 'other' || namedController
        version: version
        published: pinned != '' || family != 'other' && version != '' && image.tag.matches(controllerTags[family])
        taggedLikeUpstream: image.tag.matches('^v[0-9.]+$|^0[.][0-9.]+$')
        untagged: family == 'upstream' && pinned == '' && image.tag in ['', 'latest']
        chroot: "pinned != '' ? digests.isChroot(image.digest) : path.endsWith('-chroot')"

    isRelease:
      args: [version]
      return: version != '' && (' ' + controllerReleases + ' ').contains(' ' + version + ' ')

    # Bitnami's image keeps its files elsewhere, and lets any UID write them.
    hasUpstreamFiles:
      args: [controller]
      return: controller.published && controller.family in ['upstream', 'rancher']

    # The chroot image keeps these paths under /chroot and links to them, so a volume may be at either place.
    onWritableVolume:
      args: [object, controller, path]
      return: >-
        (controller.chroot ? [path, '/chroot' + path] : [path])
          .exists(p, mountAt(podSpecOf(object), controller.container, p).optMap(mount, mount.writable).orValue(false))

    pathsWrittenInImage:
      args: [object, controller]
      return: >-
        forVersion(controller.version, controllerWrittenPaths).orValue([])
          .filter(p, !onWritableVolume(object, controller, p))

    isVendorRebuild:
      args: [reference]
      return: rebuildMarks.exists(mark, reference.contains(mark))

    # For rules about the files of upstream's image. Under a folder of someone's own, or in another registry with a
    # digest that is no release's, its path and tag do not prove it.
    rebuildDoubt:
      args: [controller]
      let:
        image: parseImage(controller.container.image)
        folders: image.repository.split('/')
        ownFolder: folders.slice(0, size(folders) - 2).join('/')
        hasOtherDigest: digests.start(image.digest) != '' && controller.version in digests.controllerDigests
        isCopy: >-
          controller.family != 'upstream' || digests.releaseOf(image.digest) != ''
          || image.registry in upstreamRegistries
          || !hasOtherDigest
            && (ownFolder == '' || ownFolder.matches(mirrorPattern) || image.registry.matches('mirror|proxy|cache'))
      return: >-
        isCopy ? '' : "That holds if this image is a copy of upstream's, and may not if it is a rebuild."
