# Godot drew its scene to 64-bit colour, which Mali could not compress: github.com/godotengine/godot/pull/49678
# The size is ours.
gpumem_trace: 1
resources:
  scene:  {format: rgba16f, size: [1920, 1080]}
  screen: {format: rgba8, size: [1920, 1080]}
frames:
  - commands:
      - {pass: forward, color: [{resource: scene, load: dont_care}], draws: [{fullscreen: true}]}
      - {pass: tonemap, color: [{resource: screen, load: dont_care}], draws: [{fullscreen: true, textures: [scene]}]}
      - {present: screen}
