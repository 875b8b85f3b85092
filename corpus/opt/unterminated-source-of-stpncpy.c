#include <string.h>

static const char digits[3] = {'1', '2', '3'};

char *f(char *to) { return stpncpy(to, digits, 3); }
