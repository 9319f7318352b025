# vkd3d-proton resolved with a transfer: github.com/HansKristian-Work/vkd3d-proton/issues/2856
# The size is that of the MSAA sample of Khronos's Vulkan-Samples.
gpumem_trace: 1
resources:
  samples: {format: rgba8, size: [2168, 1080], samples: 4}
  screen:  {format: rgba8, size: [2168, 1080]}
frames:
  - commands:
      - pass: scene
        color: [{resource: samples, load: clear, store: store}]
        draws: [{fullscreen: true}]
      - {resolve: transfer, from: samples, to: screen}
      - {present: screen}
