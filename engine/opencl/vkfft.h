/* Complex transforms in place by VkFFT, whose header is so large that it is compiled only once.
 * Both calls return VkFFT's status, which is 0 for success. */
#ifndef WISP_ENGINE_OPENCL_VKFFT_H
#define WISP_ENGINE_OPENCL_VKFFT_H

#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdbool.h>

typedef struct VkPlan VkPlan;

/* For transforms of n[0] × n[1] × n[2] values, which must be more than one. Destroy the plan even
 * if this fails.
 */
int vk_plan_create(VkPlan **plan, cl_device_id device, cl_context context, const int n[3],
                   int batch, bool is_double);
void vk_plan_destroy(VkPlan *plan);

int vk_plan_run(VkPlan *plan, cl_command_queue queue, cl_mem buffer, bool inverse);

int vk_version(void); /* such as 10226 for 1.2.26 */

#endif
