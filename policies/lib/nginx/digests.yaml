apiVersion: portcullis/v1
kind: Library
metadata:
  name: digests
spec:
  summary: Which release of ingress-nginx an image digest stands for.
  imports: [releases]
  exports: [differsFrom, isChroot, releaseOf]

  data:
    # The first 16 digits of each release's multi-platform digest, then those of its chroot image, as upstream's
    # changelog and chart give them. Releases before 0.34.0 were published without one.
    controllerDigests:
      0.34.0: ['56633bd00dab33d9']
      0.34.1: ['0e072dddd1f7f8fc']
      0.35.0: ['fc4979d8b8443a83']
      0.40.0: ['b954d8ff1466eb23']
      0.40.1: ['abffcf2d25e3e7c7']
      0.40.2: ['46ba23c3fbaafd9e']
      0.41.0: ['e6019e536cfb921a']
      0.41.1: ['595f5c08aaa2bdfd']
      0.41.2: ['1f4f402b9c14f3ae']
      0.42.0: ['f7187418c647af4a']
      0.43.0: ['9bba603b99bf25f6']
      0.44.0: ['3dd0fac48073beac']
      0.45.0: ['c4390c53f348c3bd']
      0.46.0: ['52f0058bed0a17ab']
      0.47.0: ['a1e4efc107be0bb7']
      0.48.1: ['e9fb216ace49dfa4']
      0.49.0: ['e9707504ad0d4c11']
      0.49.1: ['4080849490fd4f61']
      0.49.2: ['84e351228337bb7b']
      0.49.3: ['35fe394c82164efa']
      0.50.0: ['f46fc2d161c97a9d']
      0.51.0: ['df2f0bcddb929598']
      1.0.0: ['0851b34f69f69352']
      1.0.1: ['26bbd57f32bac3b3']
      1.0.2: ['85b53b493d6d658d']
      1.0.3: ['4ade87838eb8256b']
      1.0.4: ['545cff00370f2836']
      1.0.5: ['55a1fcda5b7657c3']
      1.1.0: ['f766669fdcf3dc26']
      1.1.1: ['0bc88eb15f9e7f84']
      1.1.2: ['28b11ce69e57843d']
      1.1.3: ['31f47c1e202b39fa']
      1.2.0: ['d8196e3bc1e72547', 'fb17f1700b77d4fc']
      1.2.1: ['5516d103a9c2ecc4', 'd301551cf62bc3fb']
      1.3.0: ['d1707ca76d3b044a', '0fcb91216a22aae4']
      1.3.1: ['54f7fe2c6c5a9db9', 'a8466b19c621bd55']
      1.4.0: ['34ee929b111ffc7a', 'b67e889f1db8692d']
      1.5.1: ['4ba73c697770664c', 'c1c091b88a6c936a']
      1.6.4: ['15be4666c5305248', '0de01e2c316c3ca7']
      1.7.0: ['7612338342a1e7b8', 'e84ef3b44c8efeef']
      1.7.1: ['7244b95ea47bddcb', 'e35d5ab487861b9d']
      1.8.0: ['744ae2afd433a395', 'a45e41cd2b7670ad']
      1.8.1: ['e5c4824e7375fcf2', 'e0d4121e3c5e39de']
      1.8.2: ['74834d3d25b336b6', '1317a563219f755a']
      1.8.4: ['8d8ddf32b83ca3e7', '76100ab4c1b3cdc2']
      1.8.5: ['5831fa630e691c0c', 'ee2b5fa0f223285d']
      1.9.0: ['c15d1a617858d90f', 'd9fa7a136de2104f']
      1.9.1: ['605a737877de7896', '2ac744ef08850ee8']
      1.9.3: ['8fd21d5942850767', 'df4931fd6859fbf1']
      1.9.4: ['5b161f051d017e55', '5976b1067cfbca8a']
      1.9.5: ['b3aba22b1da80e7a', '9a8d7b25a846a646']
      1.9.6: ['1405cc613bd95b2c', '7eb46ff733429e0e']
      1.10.0: ['42b3f0e5d0846876']
      1.10.1: ['e24f39d3eed6bcc2', 'c155954116b39716']
      1.10.2: ['e3311b3d9671bc52', 'c4395cba98f9721e']
      1.10.3: ['b5a5082f8e508cc1', '9033e04bd3cd01f9']
      1.10.4: ['505b9048c02dde3d', 'bf71acf6e71830a4']
      1.10.5: ['c84d11b1f7bd14eb', '030a43bdd5f0212a']
      1.10.6: ['b6fbd102255edb3b', '44ceedafc0e04a75']
      1.11.0: ['a886e56d532d1388', 'f16dfed1c94d216b']
      1.11.1: ['e6439a12b5207696', '7cabe4bd7558bfdf']
      1.11.2: ['d5f8217feeac4887', '21b55a2f0213a18b']
      1.11.3: ['d56f135b6462cfc4', '22701f0fc0f2dd20']
      1.11.4: ['981a97d78bee3109', 'f29d0f9e7a9ef494']
      1.11.5: ['a1cbad75b0a7098b', 'ec9df3eb6b06563a']
      1.11.6: ['4f04fad99f00e604', '596f8b9ae4773d3b']
      1.11.7: ['016a25cf89bf7f93', '62d251b0e402fd4b']
      1.11.8: ['695d79381ee6af00', 'aa8719c133a0b491']
      1.12.0: ['e6b8de175acda6ca', '87c88e1c38a6c8d4']
      1.12.1: ['d2fbc4ec70d8aa20', '90155c86548e0bb9']
      1.12.2: ['03497ee984628e95', 'a697e2bfa4197683']
      1.12.3: ['ac444cd9515af325', 'd830fba93e9e0f5e']
      1.12.4: ['05890cb25d37aa5c', '0873534e85a765ef']
      1.12.5: ['f4a204a39ce99e7d', '5bee417e81f5478b']
      1.12.6: ['c371fbf42b4f2358', '7ff9cdb081b18f94']
      1.12.7: ['6ca5f62d18ac6b2e', '1d20779a1f805fa2']
      1.12.8: ['8f8343060688fb2a', '07c743429b823dfb']
      1.13.0: ['dc75a7baec7a3b82', 'af6264394cfa61d2']
      1.13.1: ['37e489b22ac77576', 'cace9bc8ad1914e8']
      1.13.2: ['1f7eaeb01933e719', '2beb2139c53d6bcb']
      1.13.3: ['1b044f6dcac3afbb', '27de15aea4ec7639']
      1.13.4: ['4042ae3c512c5d7b', '49fc51d0767efb4d']
      1.13.5: ['5b346855be6752fa', 'eb6665ca10761ac2']
      1.13.6: ['4b85724d716a545f', '819eed119e9c4c73']
      1.13.7: ['13db2f8aca4bb71a', 'ecc934a4653d3b8c']
      1.13.8: ['0e7fad5de70f55c7', '5269537aba95892b']
      1.13.9: ['d803625b20d47140', '61c2fcab0f77087f']
      1.14.0: ['e4127065d0317bd1', 'd0158a50630981a9']
      1.14.1: ['f95a79b85fb93ac3', '29840e06768457b8']
      1.14.2: ['fb3e5c0bdff6a498', 'c46f14a73fb06f2a']
      1.14.3: ['82917be97c0939f6', 'ffdab64d0e0556f8']
      1.14.4: ['f8c7959ed0cc0c1d', 'd03d78b6b3a1efa2']
      1.14.5: ['af3312d040dbe8d5', '4a91b68f45ace708']
      1.15.0: ['4eea9a4cc2cb6ddc', '8f3634837abc5c73']
      1.15.1: ['594ceea76b01c592', 'af31d00c9d82c612']

  checks:
    controllerDigests: >-
      releases.releaseProblem(key) != '' ? releases.releaseProblem(key)
      : value.all(digits, type(digits) == string && digits.matches('^[0-9a-f]{16}$')) ? ''
      : 'Write the first 16 digits after sha256:, in quotes.'

  functions:
    # The release that has a digest; '' if the digest is not in the table. The runtime pulls by digest, so this
    # outranks the tag.
    releaseOf:
      args: [digest]
      let:
        digits: firstDigits(digest)
      return: >-
        digits == '' ? '' : controllerDigests.findFirst(release, digits in controllerDigests[release]).orValue('')

    # Whether a digest is that of a release's chroot image.
    isChroot:
      args: [digest]
      return: controllerDigests[?releaseOf(digest)][?1] == optional.of(firstDigits(digest))

    # Whether a digest is known not to be that of a release. False for no digest, and for a release published without.
    differsFrom:
      args: [digest, release]
      return: firstDigits(digest) != '' && release in controllerDigests && releaseOf(digest) != release

    firstDigits:
      args: [digest]
      return: "digest.startsWith('sha256:') && size(digest) >= 23 ? digest.substring(7, 23) : ''"
