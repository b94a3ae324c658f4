/* SDL's own Windows configuration, without the subsystems and drivers that the player does not use. */
#define HAVE_LIBC 1
#define DYNAPI_NEEDS_DLOPEN 1 /* disables the replacement of SDL by a DLL at run time */
#include <SDL_config_windows.h>

#define SDL_HAPTIC_DISABLED 1
#define SDL_HAVE_YUV 0
#define SDL_HIDAPI_DISABLED 1
#define SDL_SENSOR_DISABLED 1
#undef SDL_AUDIO_DRIVER_DISK
#undef SDL_AUDIO_DRIVER_DSOUND
#undef SDL_HAPTIC_DINPUT
#undef SDL_HAPTIC_XINPUT
#undef SDL_JOYSTICK_HIDAPI
#undef SDL_JOYSTICK_RAWINPUT
#undef SDL_JOYSTICK_VIRTUAL
#undef SDL_JOYSTICK_WGI
#undef SDL_VIDEO_OPENGL
#undef SDL_VIDEO_OPENGL_EGL
#undef SDL_VIDEO_OPENGL_ES2
#undef SDL_VIDEO_OPENGL_WGL
#undef SDL_VIDEO_RENDER_D3D11
#undef SDL_VIDEO_RENDER_D3D12
#undef SDL_VIDEO_RENDER_OGL
#undef SDL_VIDEO_RENDER_OGL_ES2
#undef SDL_VIDEO_VULKAN
