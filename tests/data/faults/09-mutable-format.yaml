# A view usage that nothing needs turned compression off: github.com/gpuweb/gpuweb/issues/744
# The frame and its size are ours.
gpumem_trace: 1
resources:
  albedo: {format: rgba8, size: [1920, 1080], usage: [mutable_format]}
  screen: {format: rgba8, size: [1920, 1080]}
frames:
  - commands:
      - {pass: gbuffer, color: [{resource: albedo, load: dont_care}], draws: [{fullscreen: true}]}
      - {pass: lighting, color: [{resource: screen, load: dont_care}], draws: [{fullscreen: true, textures: [albedo]}]}
      - {present: screen}
