#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

int letters(std::vector<std::string> &words) {
  std::map<std::string, int> counts;
  for (auto &word : words)
    counts[word]++;
  std::sort(words.begin(), words.end());
  int total = 0;
  for (auto &[word, count] : counts)
    total += count * word.size();
  return total;
}

double mean(std::vector<int> &numbers) {
  std::unordered_map<int, double> sums;
  for (int number : numbers)
    sums[number % 17] += number;
  double total = 0;
  for (auto &[_, sum] : sums)
    total += sum;
  return total / numbers.size();
}
