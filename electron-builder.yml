appId: app.cass.desktop
productName: Cass
directories:
  output: release
  buildResources: resources
icon: resources/icon.png
files:
  - dist/{main,preload,renderer}/**
  - docs/**
  - examples/**
  - resources/icon.png
  - LICENSE
  - '!**/wasm-vips/lib/vips-{heif,jxl,resvg}.wasm'
# Everything is unpacked: ripgrep, the native modules and the manual must be real files, and with no archive
# of its own Cass can switch off Electron's asar support, which shows a project's `.asar` files as folders.
asar: false
npmRebuild: false
electronFuses:
  # Cass runs its own helper processes on Electron's Node.
  runAsNode: true
  enableNodeCliInspectArguments: false
  # Switching this off would also drop NODE_EXTRA_CA_CERTS.
  enableNodeOptionsEnvironmentVariable: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
mac:
  target: dmg
  category: public.app-category.developer-tools
  extendInfo:
    CFBundleDocumentTypes:
      - CFBundleTypeName: Folder
        CFBundleTypeRole: Editor
        LSHandlerRank: Alternate
        LSItemContentTypes: [public.folder]
win:
  target: nsis
linux:
  target: [AppImage, tar.gz]
  executableName: cass
  category: Development
  syncDesktopName: true
