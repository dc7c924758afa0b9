// The thread that turns the board's latest volume into a picture, as the page wishes to see it.
#pragma once

// Runs until the board closes. It takes no device until there is something to draw.
void *txf_render_thread_run(void *board);
