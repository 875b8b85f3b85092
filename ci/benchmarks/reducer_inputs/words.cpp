// Ordinary C++ with templates and exceptions, as input for the reducer's benchmark.
#include <algorithm>
#include <vector>

struct Word {
  const char *text;
  int count;
};

void report(const Word &word);

void report_commonest(const Word *words, int size, int threshold) {
  std::vector<Word> common;
  for (int i = 0; i < size; i++)
    if (words[i].count > threshold) common.push_back(words[i]);
  auto fewer = [](const Word &a, const Word &b) { return a.count < b.count; };
  if (!common.empty()) report(*std::max_element(common.begin(), common.end(), fewer));
}
