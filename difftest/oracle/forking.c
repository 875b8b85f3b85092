/* Preloaded into a tool, this holds it just before main(), and forks it for each request. Loading and
 * initialising LLVM is most of what a tool costs on a small module. See forking.py for the other end.
 *
 * A request is the command line, with standard input, output and error attached. The replies are the
 * child's process id and then its wait status. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int Main(int, char **, char **);
typedef int Start(Main *, int, char **, void *, void *, void *, void *);
enum { REQUESTS = 0, STREAMS = 3, MOST_BYTES = 1 << 16 };

static Main *tool_main;
static char text[MOST_BYTES], *words[MOST_BYTES + 1];

static void reply(int number) {
  if (write(REQUESTS, &number, sizeof number) != sizeof number)
    _exit(0);
}

static int serve(int count, char **unused_words, char **unused_environment) {
  /* What the tool starts in its turn sees the user's environment. */
  const char *others = strchr(getenv("LD_PRELOAD"), ' ');
  others ? setenv("LD_PRELOAD", others + 1, 1) : unsetenv("LD_PRELOAD");
  for (reply(0);;) {
    int streams[STREAMS], status;
    _Alignas(struct cmsghdr) char attached[CMSG_SPACE(sizeof streams)];
    struct iovec into = {text, sizeof text};
    struct msghdr request = {
        .msg_iov = &into, .msg_iovlen = 1, .msg_control = attached, .msg_controllen = sizeof attached};
    ssize_t size = recvmsg(REQUESTS, &request, 0);
    if (size <= 0 || request.msg_flags & (MSG_TRUNC | MSG_CTRUNC))
      _exit(0);
    memcpy(streams, CMSG_DATA(CMSG_FIRSTHDR(&request)), sizeof streams);
    pid_t child = fork();
    if (child < 0)
      _exit(0);
    if (child == 0) {
      setsid();
      reply(getpid());
      for (int each = 0; each < STREAMS; each++)
        dup2(streams[each], each), close(streams[each]);
      count = 0;
      for (char *word = text; word < text + size; word += strlen(word) + 1)
        words[count++] = word;
      return tool_main(count, words, environ);
    }
    for (int each = 0; each < STREAMS; each++)
      close(streams[each]);
    if (waitpid(child, &status, 0) != child)
      _exit(0);
    reply(status);
  }
}

int __libc_start_main(Main *main, int count, char **given, void *init, void *fini, void *end, void *stack) {
  tool_main = main;
  return ((Start *)dlsym(RTLD_NEXT, "__libc_start_main"))(serve, count, given, init, fini, end, stack);
}
