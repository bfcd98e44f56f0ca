apiVersion: portcullis/v1
kind: Library
metadata:
  name: lets-encrypt
spec:
  deprecated: true
  summary: What Let's Encrypt refuses.
  imports: [lets-encrypt]
  let:
    letsEncryptDirectories: letsEncrypt.letsEncryptDirectories
    retiredAcmeServers: letsEncrypt.retiredAcmeServers
    privateSuffixes: letsEncrypt.privateSuffixes
    addressDomains: letsEncrypt.addressDomains
    publicSuffixes: letsEncrypt.publicSuffixes
    exampleDomains: letsEncrypt.exampleDomains
    reservedAddresses: letsEncrypt.reservedAddresses
  functions:
    letsEncryptObjection: { args: [name], return: 'letsEncrypt.objection(object, name)' }
