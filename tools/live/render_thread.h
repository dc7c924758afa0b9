// The render thread: draws the latest volume in the shared state, with the page's view settings.
#pragma once

// Runs until the shared state is closing. It opens no device until there is something to draw.
void *txf_render_thread_run(void *shared);
