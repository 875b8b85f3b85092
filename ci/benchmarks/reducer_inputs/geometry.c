/* Ordinary C with small structs, unions and bit-fields, as input for the reducer's benchmark. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct { float x, y; } Point;
typedef struct { Point low, high; } Box;
typedef union { uint32_t word; uint8_t channel[4]; } Colour;
typedef struct { unsigned kind : 3, visible : 1, layer : 12; Colour fill; Box bounds; } Shape;
typedef struct Node { Shape shape; struct Node *next; } Node;

static Point add(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }
static Point scale(Point a, float by) { return (Point){a.x * by, a.y * by}; }

Box enclose(const Point *points, int count) {
  Box box = {points[0], points[0]};
  for (int i = 1; i < count; i++) {
    Point p = points[i];
    if (p.x < box.low.x) box.low.x = p.x;
    if (p.y < box.low.y) box.low.y = p.y;
    if (p.x > box.high.x) box.high.x = p.x;
    if (p.y > box.high.y) box.high.y = p.y;
  }
  return box;
}

Point centre(const Point *points, int count) {
  Point sum = {0, 0};
  for (int i = 0; i < count; i++) sum = add(sum, points[i]);
  return scale(sum, 1.0f / count);
}

uint32_t blend(uint32_t under, uint32_t over) {
  Colour a = {under}, b = {over}, mixed = {0};
  unsigned alpha = b.channel[3];
  mixed.channel[0] = (a.channel[0] * (255 - alpha) + b.channel[0] * alpha) / 255;
  mixed.channel[1] = (a.channel[1] * (255 - alpha) + b.channel[1] * alpha) / 255;
  mixed.channel[2] = (a.channel[2] * (255 - alpha) + b.channel[2] * alpha) / 255;
  mixed.channel[3] = 255;
  return mixed.word;
}

Node *push(Node *list, Shape shape) {
  Node *node = malloc(sizeof *node);
  if (!node) return list;
  memcpy(&node->shape, &shape, sizeof shape);
  node->next = list;
  return node;
}

float covered(const Node *list, unsigned layer) {
  float total = 0;
  for (; list; list = list->next) {
    Shape shape = list->shape;
    if (!shape.visible || shape.layer != layer) continue;
    float width = shape.bounds.high.x - shape.bounds.low.x;
    float height = shape.bounds.high.y - shape.bounds.low.y;
    switch (shape.kind) {
    case 0: total += width * height; break;
    case 1: total += width * height / 2; break;
    case 2: total += width * height * 0.785f; break;
    default: break;
    }
  }
  return total;
}
