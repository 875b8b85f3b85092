/* Preloaded into a tool, this holds it just before main(), and forks it for each request. Loading and
 * initialising LLVM is most of what a tool costs on a small module. See forking.py for the other end.
 *
 * A request is the command line, with standard input, output and error attached. The replies are the
 * child's process id and then its wait status. Standard output is a file, in which the children record the
 * edges that they passed, if the tool, LLVM or a plug-in was built with SanitizerCoverage's counters. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int Main(int, char **, char **);
typedef int Start(Main *, int, char **, void *, void *, void *, void *);
enum { REQUESTS = 0, STREAMS = 3, MOST_BYTES = 1 << 16, EDGES = 1 << 16 };

static Main *tool_main;
static char text[MOST_BYTES], *words[MOST_BYTES + 1];

static void reply(int number) {
  if (write(REQUESTS, &number, sizeof number) != sizeof number)
    _exit(0);
}

static unsigned char *edges; /* and then whether they are wanted */

static int record_edges_of(struct dl_phdr_info *object, size_t unused_size, void *unused) {
  int file = open(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", O_RDONLY);
  ElfW(Ehdr) header;
  ElfW(Shdr) sections[256];
  if (pread(file, &header, sizeof header, 0) == sizeof header && header.e_shstrndx < header.e_shnum &&
      pread(file, sections, sizeof sections, header.e_shoff) >= (ssize_t)(header.e_shnum * sizeof *sections))
    for (ElfW(Shdr) *section = sections; section < sections + header.e_shnum; section++) {
      char name[sizeof "__sancov_cntrs"];
      if (section->sh_flags != (SHF_ALLOC | SHF_WRITE) ||
          pread(file, name, sizeof name, sections[header.e_shstrndx].sh_offset + section->sh_name) < 0 ||
          memcmp(name, "__sancov_cntrs", sizeof name))
        continue;
      const unsigned char *counters = (unsigned char *)object->dlpi_addr + section->sh_addr;
      for (size_t at = 0; at < section->sh_size; at++)
        if (counters[at])
          edges[(section->sh_addr + at) % EDGES] |= counters[at];
    }
  close(file);
  return 0;
}

static void record_edges(void) { dl_iterate_phdr(record_edges_of, NULL); }

static int serve(int count, char **unused_words, char **unused_environment) {
  /* What the tool starts in its turn sees the user's environment. */
  const char *others = strchr(getenv("LD_PRELOAD"), ' ');
  others ? setenv("LD_PRELOAD", others + 1, 1) : unsetenv("LD_PRELOAD");
  if ((edges = mmap(NULL, EDGES + 1, PROT_READ | PROT_WRITE, MAP_SHARED, STDOUT_FILENO, 0)) == MAP_FAILED)
    _exit(0);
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
      if (edges[EDGES])
        atexit(record_edges);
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
