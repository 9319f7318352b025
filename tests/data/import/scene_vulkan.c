/* The frame behind vulkan.*: subpasses, a secondary command buffer, a resolve, a dispatch, copies, aliased
 * memory and a readback. A second command buffer is recorded and never submitted. */
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 128, HEIGHT = 96, FRAMES = 100000 };

#define GLSL(text) "#version 450\n" #text
#define INFO(type, tag, ...) (&(Vk##type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})
#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

static const char vertex[] = GLSL(layout(location = 0) out vec2 uv; void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    float size = gl_InstanceIndex == 0 ? 2 : 0.83;
    gl_Position = vec4(uv * size - 1 + gl_InstanceIndex * 0.31, 0.5 + gl_InstanceIndex * 0.1, 1);
});
static const char surface[] = GLSL(layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
                                   void main() { color = vec4(uv, 0, 1); });
static const char lighting[] =
    GLSL(layout(input_attachment_index = 0, binding = 0) uniform subpassInput albedo;
         layout(location = 0) out vec4 color; void main() { color = subpassLoad(albedo) * 0.5; });
static const char sampling[] =
    GLSL(layout(binding = 1) uniform sampler2D lit; layout(location = 0) in vec2 uv;
         layout(location = 0) out vec4 color; void main() { color = texture(lit, uv); });
static const char tone[] =
    GLSL(layout(local_size_x = 8, local_size_y = 8) in; layout(binding = 0) uniform sampler2D resolved;
         layout(rgba8, binding = 1) writeonly uniform image2D toned; void main() {
             imageStore(toned, ivec2(gl_GlobalInvocationID),
                        texelFetch(resolved, ivec2(gl_GlobalInvocationID), 0));
         });

struct image {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
};

struct pass {
    VkRenderPass pass;
    VkFramebuffer framebuffer;
};

struct bindings {
    VkPipelineLayout layout;
    VkDescriptorSet set;
};

static VkInstance instance;
static VkDevice device;
static VkQueue queue;
static VkSwapchainKHR swapchain;
static VkImage screens[8];
static VkCommandPool pool;
static VkSampler sampler;
static VkBuffer pixels;
static struct image albedo, depth, lit, samples, resolved, toned;
static struct pass deferred, forward;
static struct bindings fetching, textured, computing;
static VkPipeline surface_pipeline, lighting_pipeline, sampling_pipeline, tone_pipeline;

static void set_name(VkObjectType type, void *handle, const char *name)
{
    ((PFN_vkSetDebugUtilsObjectNameEXT)vkGetInstanceProcAddr(instance, "vkSetDebugUtilsObjectNameEXT"))(
        device, INFO(DebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = type,
                     .objectHandle = (uint64_t)handle, .pObjectName = name));
}

static VkDeviceMemory new_memory(void)
{
    VkDeviceMemory memory;
    vkAllocateMemory(device, INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = 1 << 20), NULL,
                     &memory);
    return memory;
}

static struct image new_image(const char *name, VkFormat format, VkSampleCountFlagBits count,
                              VkImageUsageFlags usage, VkDeviceMemory memory)
{
    struct image made = {.memory = memory};
    vkCreateImage(device,
                  INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
                       .extent = {WIDTH, HEIGHT, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = count,
                       .usage = usage),
                  NULL, &made.image);
    vkBindImageMemory(device, made.image, memory, 0);
    VkImageAspectFlags aspect =
        format == COLOR_FORMAT ? VK_IMAGE_ASPECT_COLOR_BIT : VK_IMAGE_ASPECT_DEPTH_BIT;
    vkCreateImageView(device,
                      INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = made.image,
                           .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                           .subresourceRange = {aspect, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}),
                      NULL, &made.view);
    set_name(VK_OBJECT_TYPE_IMAGE, made.image, name);
    return made;
}

static void make_resources(void)
{
    const VkImageUsageFlags target = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                            sampled = VK_IMAGE_USAGE_SAMPLED_BIT,
                            transient = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT;
    albedo = new_image("albedo", COLOR_FORMAT, 1, target | transient | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
                       new_memory());
    depth = new_image("depth", VK_FORMAT_D32_SFLOAT, 1, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                      new_memory());
    lit = new_image("lit", COLOR_FORMAT, 1, target | sampled, new_memory());
    samples = new_image("samples", COLOR_FORMAT, 4, target | transient, new_memory());
    resolved = new_image("resolved", COLOR_FORMAT, 1, target | sampled, new_memory());
    toned = new_image("toned", COLOR_FORMAT, 1, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                      lit.memory);
    vkCreateBuffer(device,
                   INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = 32 * 32 * 4,
                        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT),
                   NULL, &pixels);
    vkBindBufferMemory(device, pixels, new_memory(), 0);
    vkCreateSampler(device, INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .minFilter = VK_FILTER_LINEAR), NULL,
                    &sampler);
}

static VkAttachmentDescription attachment(VkFormat format, VkSampleCountFlagBits count,
                                          VkAttachmentLoadOp load, VkAttachmentStoreOp store)
{
    return (VkAttachmentDescription){0,
                                     format,
                                     count,
                                     load,
                                     store,
                                     VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     GENERAL,
                                     GENERAL};
}

static struct pass new_pass(uint32_t count, const VkAttachmentDescription *attachments,
                            const VkImageView *views, uint32_t subpass_count,
                            const VkSubpassDescription *subpasses)
{
    struct pass made;
    VkSubpassDependency by_pixel = {0,
                                    1,
                                    VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                    VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                    VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                    VK_ACCESS_INPUT_ATTACHMENT_READ_BIT,
                                    VK_DEPENDENCY_BY_REGION_BIT};
    vkCreateRenderPass(device,
                       INFO(RenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = count,
                            .pAttachments = attachments, .subpassCount = subpass_count,
                            .pSubpasses = subpasses, .dependencyCount = subpass_count - 1,
                            .pDependencies = &by_pixel),
                       NULL, &made.pass);
    vkCreateFramebuffer(device,
                        INFO(FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = made.pass,
                             .attachmentCount = count, .pAttachments = views, .width = WIDTH,
                             .height = HEIGHT, .layers = 1),
                        NULL, &made.framebuffer);
    return made;
}

static void make_passes(void)
{
    const VkAttachmentReference numbered[] = {{0, GENERAL}, {1, GENERAL}, {2, GENERAL}};
    const VkAttachmentLoadOp clear = VK_ATTACHMENT_LOAD_OP_CLEAR;
    const VkAttachmentStoreOp store = VK_ATTACHMENT_STORE_OP_STORE, drop = VK_ATTACHMENT_STORE_OP_DONT_CARE;
    deferred = new_pass(
        3,
        (VkAttachmentDescription[]){attachment(COLOR_FORMAT, 1, clear, drop),
                                    attachment(VK_FORMAT_D32_SFLOAT, 1, VK_ATTACHMENT_LOAD_OP_LOAD, store),
                                    attachment(COLOR_FORMAT, 1, clear, store)},
        (VkImageView[]){albedo.view, depth.view, lit.view}, 2,
        (VkSubpassDescription[]){{.colorAttachmentCount = 1,
                                  .pColorAttachments = numbered,
                                  .pDepthStencilAttachment = numbered + 1},
                                 {.inputAttachmentCount = 1,
                                  .pInputAttachments = numbered,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = numbered + 2}});
    forward = new_pass(
        2,
        (VkAttachmentDescription[]){attachment(COLOR_FORMAT, 4, clear, drop),
                                    attachment(COLOR_FORMAT, 1, VK_ATTACHMENT_LOAD_OP_DONT_CARE, store)},
        (VkImageView[]){samples.view, resolved.view}, 1,
        &(VkSubpassDescription){
            .colorAttachmentCount = 1, .pColorAttachments = numbered, .pResolveAttachments = numbered + 1});
}

struct descriptor {
    uint32_t binding;
    VkDescriptorType type;
    VkImageView view;
};

static struct bindings new_bindings(VkShaderStageFlags stage, uint32_t count,
                                    const struct descriptor *descriptors)
{
    struct bindings made;
    VkDescriptorSetLayoutBinding places[2];
    VkDescriptorPoolSize sizes[2];
    for (uint32_t i = 0; i < count; i++) {
        places[i] =
            (VkDescriptorSetLayoutBinding){descriptors[i].binding, descriptors[i].type, 1, stage, NULL};
        sizes[i] = (VkDescriptorPoolSize){descriptors[i].type, 1};
    }
    VkDescriptorSetLayout layout;
    VkDescriptorPool sets;
    vkCreateDescriptorSetLayout(device,
                                INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                     .bindingCount = count, .pBindings = places),
                                NULL, &layout);
    vkCreatePipelineLayout(device,
                           INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                .pSetLayouts = &layout),
                           NULL, &made.layout);
    vkCreateDescriptorPool(device,
                           INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                .poolSizeCount = count, .pPoolSizes = sizes),
                           NULL, &sets);
    vkAllocateDescriptorSets(device,
                             INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                  .descriptorPool = sets, .descriptorSetCount = 1, .pSetLayouts = &layout),
                             &made.set);
    for (uint32_t i = 0; i < count; i++)
        vkUpdateDescriptorSets(
            device, 1,
            INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = made.set,
                 .dstBinding = descriptors[i].binding, .descriptorCount = 1,
                 .descriptorType = descriptors[i].type,
                 .pImageInfo = &(VkDescriptorImageInfo){sampler, descriptors[i].view, GENERAL}),
            0, NULL);
    return made;
}

static VkPipelineShaderStageCreateInfo compile(VkShaderStageFlagBits stage, const char *kind,
                                               const char *text)
{
    static uint32_t words[4096];
    char command[128];
    snprintf(command, sizeof command, "glslangValidator --stdin -V -S %s -o shader.spv", kind);
    FILE *file = popen(command, "w");
    fputs(text, file);
    pclose(file);
    file = fopen("shader.spv", "rb");
    size_t size_bytes = fread(words, 1, sizeof words, file);
    fclose(file);
    VkShaderModule module;
    vkCreateShaderModule(
        device,
        INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size_bytes, .pCode = words), NULL,
        &module);
    return *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                 .module = module, .pName = "main");
}

static VkPipeline new_pipeline(const char *fragment, struct bindings bindings, struct pass pass,
                               uint32_t subpass, VkSampleCountFlagBits count)
{
    VkPipelineShaderStageCreateInfo stages[] = {compile(VK_SHADER_STAGE_VERTEX_BIT, "vert", vertex),
                                                compile(VK_SHADER_STAGE_FRAGMENT_BIT, "frag", fragment)};
    VkPipeline pipeline;
    vkCreateGraphicsPipelines(
        device, NULL, 1,
        INFO(GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, .stageCount = 2, .pStages = stages,
             .pVertexInputState =
                 INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
             .pInputAssemblyState =
                 INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP),
             .pViewportState =
                 INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                      .viewportCount = 1, .pViewports = &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1},
                      .scissorCount = 1, .pScissors = &(VkRect2D){{0, 0}, {WIDTH, HEIGHT}}),
             .pRasterizationState = INFO(PipelineRasterizationStateCreateInfo,
                                         PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
             .pMultisampleState = INFO(PipelineMultisampleStateCreateInfo,
                                       PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = count),
             .pDepthStencilState = INFO(PipelineDepthStencilStateCreateInfo,
                                        PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = 1,
                                        .depthWriteEnable = 1, .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL),
             .pColorBlendState =
                 INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                      .attachmentCount = 1,
                      .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}),
             .layout = bindings.layout, .renderPass = pass.pass, .subpass = subpass),
        NULL, &pipeline);
    return pipeline;
}

static void make_pipelines(void)
{
    const VkDescriptorType sampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    fetching = new_bindings(VK_SHADER_STAGE_FRAGMENT_BIT, 1,
                            &(struct descriptor){0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, albedo.view});
    textured = new_bindings(VK_SHADER_STAGE_FRAGMENT_BIT, 1, &(struct descriptor){1, sampled, lit.view});
    computing = new_bindings(VK_SHADER_STAGE_COMPUTE_BIT, 2,
                             (struct descriptor[]){{0, sampled, resolved.view},
                                                   {1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, toned.view}});
    surface_pipeline = new_pipeline(surface, fetching, deferred, 0, 1);
    lighting_pipeline = new_pipeline(lighting, fetching, deferred, 1, 1);
    sampling_pipeline = new_pipeline(sampling, textured, forward, 0, 4);
    vkCreateComputePipelines(device, NULL, 1,
                             INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                  .stage = compile(VK_SHADER_STAGE_COMPUTE_BIT, "comp", tone),
                                  .layout = computing.layout),
                             NULL, &tone_pipeline);
}

static VkCommandBuffer record(VkCommandBufferLevel level)
{
    VkCommandBuffer commands;
    vkAllocateCommandBuffers(device,
                             INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                  .commandPool = pool, .level = level, .commandBufferCount = 1),
                             &commands);
    vkBeginCommandBuffer(
        commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                       .flags = level ? VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT : 0,
                       .pInheritanceInfo = INFO(CommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO,
                                                .renderPass = deferred.pass)));
    return commands;
}

static void submit(VkCommandBuffer commands)
{
    vkEndCommandBuffer(commands);
    vkQueueSubmit(queue, 1,
                  INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), NULL);
    vkQueueWaitIdle(queue);
}

static void barrier(VkCommandBuffer commands, VkImage image, VkImageLayout before, VkImageLayout after)
{
    const VkAccessFlags all = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkImageAspectFlags aspect = image == depth.image ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, NULL, 0, NULL, 1,
                         INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = all,
                              .dstAccessMask = all, .oldLayout = before, .newLayout = after, .image = image,
                              .subresourceRange = {aspect, 0, 1, 0, 1}));
}

static void begin(VkCommandBuffer commands, struct pass pass, VkSubpassContents contents)
{
    vkCmdBeginRenderPass(commands,
                         INFO(RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = pass.pass,
                              .framebuffer = pass.framebuffer, .renderArea = {{0, 0}, {WIDTH, HEIGHT}},
                              .clearValueCount = 3, .pClearValues = (VkClearValue[3]){0}),
                         contents);
}

static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline,
                 struct bindings bindings)
{
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, bindings.layout, 0, 1, &bindings.set, 0, NULL);
}

/* Depth is cleared once, before the first frame: the captured frame tests against what earlier ones left. */
static void prepare(void)
{
    VkCommandBuffer commands = record(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    const VkImage images[] = {albedo.image, depth.image, samples.image, resolved.image};
    for (int i = 0; i < 4; i++)
        barrier(commands, images[i], VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    vkCmdClearDepthStencilImage(commands, depth.image, GENERAL, &(VkClearDepthStencilValue){0.75f, 0}, 1,
                                &(VkImageSubresourceRange){VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1});
    submit(commands);
}

static void draw_passes(VkCommandBuffer commands)
{
    VkCommandBuffer secondary = record(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    vkCmdBindPipeline(secondary, VK_PIPELINE_BIND_POINT_GRAPHICS, surface_pipeline);
    vkCmdDraw(secondary, 4, 2, 0, 2);
    vkCmdDraw(secondary, 4, 1, 0, 1);
    vkEndCommandBuffer(secondary);
    barrier(commands, lit.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    begin(commands, deferred, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, lighting_pipeline, fetching);
    vkCmdDraw(commands, 4, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    barrier(commands, lit.image, GENERAL, GENERAL);
    begin(commands, forward, VK_SUBPASS_CONTENTS_INLINE);
    bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, sampling_pipeline, textured);
    vkCmdDraw(commands, 4, 2, 0, 0);
    vkCmdEndRenderPass(commands);
}

static void draw_frame(VkImage screen)
{
    const VkImageSubresourceLayers whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkCommandBuffer unsubmitted = record(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    vkCmdFillBuffer(unsubmitted, pixels, 0, VK_WHOLE_SIZE, 0);
    vkEndCommandBuffer(unsubmitted);
    VkCommandBuffer commands = record(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    draw_passes(commands);
    barrier(commands, toned.image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, tone_pipeline, computing);
    vkCmdDispatch(commands, WIDTH / 8, HEIGHT / 8, 1);
    barrier(commands, screen, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    vkCmdBlitImage(commands, toned.image, GENERAL, screen, GENERAL, 1,
                   &(VkImageBlit){whole, {{0}, {WIDTH, HEIGHT, 1}}, whole, {{0}, {WIDTH, HEIGHT, 1}}},
                   VK_FILTER_NEAREST);
    vkCmdCopyImageToBuffer(commands, toned.image, GENERAL, pixels, 1,
                           &(VkBufferImageCopy){.imageSubresource = whole, .imageExtent = {32, 32, 1}});
    barrier(commands, screen, GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    submit(commands);
}

static void open_window(void)
{
    const char *extensions[] = {"VK_KHR_surface", "VK_KHR_xcb_surface", "VK_EXT_debug_utils"};
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO, .enabledExtensionCount = 3,
                          .ppEnabledExtensionNames = extensions),
                     NULL, &instance);
    VkSurfaceKHR window;
    glfwCreateWindowSurface(instance, glfwCreateWindow(WIDTH, HEIGHT, "scene", NULL, NULL), NULL, &window);
    VkPhysicalDevice gpu;
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &gpu);
    vkCreateDevice(gpu,
                   INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                        .pQueueCreateInfos = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                  .queueCount = 1, .pQueuePriorities = &(float){1}),
                        .enabledExtensionCount = 1,
                        .ppEnabledExtensionNames = &(const char *){"VK_KHR_swapchain"}),
                   NULL, &device);
    vkGetDeviceQueue(device, 0, 0, &queue);
    vkCreateSwapchainKHR(
        device,
        INFO(SwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR, .surface = window, .minImageCount = 3,
             .imageFormat = VK_FORMAT_B8G8R8A8_UNORM, .imageExtent = {WIDTH, HEIGHT}, .imageArrayLayers = 1,
             .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
             .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
             .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, .presentMode = VK_PRESENT_MODE_FIFO_KHR),
        NULL, &swapchain);
    vkGetSwapchainImagesKHR(device, swapchain, &(uint32_t){8}, screens);
    vkCreateCommandPool(device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool);
}

int main(int argc, char **argv)
{
    open_window();
    make_resources();
    make_passes();
    make_pipelines();
    prepare();
    VkFence acquired;
    vkCreateFence(device, INFO(FenceCreateInfo, FENCE_CREATE_INFO), NULL, &acquired);
    for (int frame = argc > 1 ? atoi(argv[1]) : FRAMES; frame > 0; frame--) {
        uint32_t index;
        vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, NULL, acquired, &index);
        vkWaitForFences(device, 1, &acquired, 1, UINT64_MAX);
        vkResetFences(device, 1, &acquired);
        draw_frame(screens[index]);
        vkQueuePresentKHR(queue, INFO(PresentInfoKHR, PRESENT_INFO_KHR, .swapchainCount = 1,
                                      .pSwapchains = &swapchain, .pImageIndices = &index));
    }
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
