// Makes the .drc files beside it with Draco's own encoder, and reference.txt, which has a hash
// of what Draco's own decoder makes of each. These are from Draco 1.5.7:
//
//   g++ -std=c++17 generate.cc -ldraco -o /tmp/generate && /tmp/generate
//
// With a number, it makes that many meshes of random shapes and settings instead. Run it so in
// an empty folder, and give that to `go test -run Reference . -args -streams FOLDER`.
#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>

#include <array>
#include <cinttypes>
#include <cmath>
#include <fstream>
#include <functional>
#include <random>

using namespace draco;

std::mt19937 dice;
int roll(int low, int high) { return low + dice() % (high - low + 1); }

// The attributes, in the order they are added.
enum { Position, Normal, TexCoord, Color, Joints, Offset, Weights, All };

// A corner's place in its sheet, and the side of a seam that it is on.
struct Corner { int sheet, i, j, island, facet; };

struct Shape {
  int size = 6, attributes = 3;
  int sheets = 1;        // A torus, a sphere and an open patch, in turn.
  int holes = 0;         // In 100 faces.
  int strays = 0;        // Fins, doubled, reversed and degenerate faces, in 100.
  bool seams = true;
  bool boxy = false;     // Positions snap to a grid, so that normals lie on axes and edges collapse.
};

std::vector<std::array<Corner, 3>> faces(const Shape &s) {
  std::vector<std::array<Corner, 3>> list;
  for (int sheet = 0; sheet < s.sheets; sheet++)
    for (int i = 0; i < s.size; i++)
      for (int j = 0; j < s.size; j++) {
        int island = s.seams && i > j + 1, facet = s.seams && roll(0, 9) == 0;
        auto at = [&](int di, int dj) { return Corner{sheet, i + di, j + dj, island, facet}; };
        Corner ring[] = {at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
        int turn = roll(0, 3) == 0;
        for (int k : {turn, turn + 2}) {
          Corner a = ring[k], b = ring[(k + 1) % 4], c = ring[(k + 2) % 4];
          if (roll(0, 99) >= s.holes) list.push_back({a, b, c});
          if (roll(0, 99) >= s.strays) continue;
          Corner other = {0, roll(0, s.size), roll(0, s.size), 0, 0};
          std::array<Corner, 3> strays[] = {{a, b, other}, {a, b, c}, {c, b, a}, {a, a, b}};
          list.push_back(strays[roll(0, 3)]);
        }
      }
  return list;
}

std::unique_ptr<Mesh> build(const Shape &s) {
  auto list = faces(s);
  auto mesh = std::make_unique<Mesh>();
  mesh->set_num_points(3 * list.size());
  const struct { GeometryAttribute::Type role; int components; DataType type; } layouts[] = {
      {GeometryAttribute::POSITION, 3, DT_FLOAT32}, {GeometryAttribute::NORMAL, 3, DT_FLOAT32},
      {GeometryAttribute::TEX_COORD, 2, DT_FLOAT32}, {GeometryAttribute::COLOR, 4, DT_UINT8},
      {GeometryAttribute::GENERIC, 4, DT_UINT16}, {GeometryAttribute::GENERIC, 1, DT_INT16},
      {GeometryAttribute::GENERIC, 4, DT_FLOAT32}};
  for (int k = 0; k < s.attributes; k++) {
    auto l = layouts[k];
    GeometryAttribute a;
    a.Init(l.role, nullptr, l.components, l.type, k == Color, l.components * DataTypeLength(l.type), 0);
    mesh->AddAttribute(a, true, mesh->num_points());
  }
  uint32_t point = 0;
  for (auto &face : list) {
    mesh->AddFace({PointIndex(point), PointIndex(point + 1), PointIndex(point + 2)});
    for (Corner c : face) {
      int kind = c.sheet % 3, i = kind == 2 ? c.i : c.i % s.size, j = kind == 0 ? c.j % s.size : c.j;
      if (kind == 1 && j % s.size == 0) i = 0;
      float u = 2 * M_PI * i / s.size, v = (kind == 0 ? 2 : 1) * M_PI * j / s.size - M_PI / 2;
      float n[] = {cosf(u) * cosf(v), sinf(u) * cosf(v), sinf(v)}, ring = kind == 0 ? 2 : 0;
      float p[] = {ring * cosf(u) + n[0], ring * sinf(u) + n[1], n[2] + 3 * c.sheet};
      if (kind == 2) p[0] = u, p[1] = v, p[2] += sinf(u);
      if (s.boxy) for (int k = 0; k < 3; k++) p[k] = roundf(p[k]), n[k] = roundf(n[k]);
      if (c.facet) n[0] = -n[0], n[2] = -n[2];
      float uv[] = {float(s.seams ? c.i : i) / s.size * (c.island ? -1 : 1), float(s.seams ? c.j : j) / s.size};
      uint8_t color[] = {uint8_t(40 * i), uint8_t(90 * j), uint8_t(255 * c.facet), 255};
      uint16_t joints[] = {uint16_t(i), uint16_t(300 * j), 0, 65535};
      int16_t offset = 1000 * (i - j);
      float weights[] = {u / 7, 1 - u / 7, 0, 0};
      const void *values[] = {p, n, uv, color, joints, &offset, weights};
      for (int k = 0; k < s.attributes; k++) mesh->attribute(k)->SetAttributeValue(AttributeValueIndex(point), values[k]);
      point++;
    }
  }
  mesh->DeduplicateAttributeValues();
  mesh->DeduplicatePointIds();
  return mesh;
}

// 64-bit FNV-1a of the indices, and then of each attribute in the order of their IDs.
uint64_t hash(const Mesh &mesh) {
  uint64_t h = 14695981039346656037u;
  auto add = [&](const void *data, int size) {
    for (int i = 0; i < size; i++) h = (h ^ static_cast<const uint8_t *>(data)[i]) * 1099511628211u;
  };
  for (FaceIndex f(0); f < mesh.num_faces(); ++f) add(mesh.face(f).data(), 12);
  for (int id = 0; id < mesh.num_attributes(); id++) {
    auto *a = mesh.GetAttributeByUniqueId(id);
    uint8_t layout[] = {uint8_t(id), uint8_t(a->data_type()), a->num_components(), a->normalized()};
    add(layout, 4);
    for (PointIndex p(0); p < mesh.num_points(); ++p) add(a->GetAddressOfMappedIndex(p), a->byte_stride());
  }
  return h;
}

using Setting = std::function<void(ExpertEncoder &, Mesh &)>;

void write(std::string name, const Shape &shape, int level, Setting more = [](auto &, auto &) {}) {
  static FILE *reference = fopen("reference.txt", "w");
  auto mesh = build(shape);
  ExpertEncoder encoder(*mesh);
  encoder.SetSpeedOptions(10 - level, 10 - level);
  for (auto [k, bits] : {std::pair{Position, 11}, {Normal, 8}, {TexCoord, 10}, {Weights, 8}})
    if (k < shape.attributes) encoder.SetAttributeQuantization(k, bits);
  more(encoder, *mesh);
  EncoderBuffer out;
  if (Status status = encoder.EncodeToBuffer(&out); !status.ok())
    return (void)fprintf(stderr, "%s is not encoded: %s\n", name.c_str(), status.error_msg());
  DecoderBuffer in;
  in.Init(out.data(), out.size());
  auto decoded = Decoder().DecodeMeshFromBuffer(&in);
  if (!decoded.ok()) return (void)fprintf(stderr, "%s is not decoded: %s\n", name.c_str(), decoded.status().error_msg());
  std::ofstream(name + ".drc", std::ios::binary).write(out.data(), out.size());
  const Mesh &m = *decoded.value();
  fprintf(reference, "%s.drc %u %u %016" PRIx64 "\n", name.c_str(), m.num_faces(), m.num_points(), hash(m));
}

// Left to itself, the encoder keeps this coding for meshes of 1,000 faces or more.
void valence(ExpertEncoder &e, Mesh &) { e.options().SetGlobalInt("edgebreaker_method", MESH_EDGEBREAKER_VALENCE_ENCODING); }

void codedIndices(ExpertEncoder &e, Mesh &) { e.options().SetGlobalBool("compress_connectivity", true); }

void writeRandom(int count) {
  for (int n = 0; n < count; n++) {
    Shape s = {roll(2, n % 20 ? 14 : 60), roll(1, All), roll(1, 4), roll(0, 1) * roll(0, 40), roll(0, 1) * roll(0, 20), roll(0, 3) > 0, roll(0, 3) == 0};
    if (n == 0) s = {190, 3, 2}; // Enough points for indices of varying length.
    write(std::to_string(n), s, n ? roll(0, 10) : 0, [&](auto &e, auto &m) {
      if (roll(0, 1)) valence(e, m);
      if (n && roll(0, 1)) codedIndices(e, m);
      for (int k : {Position, Normal, TexCoord, Weights})
        if (k < s.attributes) e.SetAttributeQuantization(k, roll(0, 9) ? roll(2, 20) : 0);
    });
  }
}

int main(int argc, char **argv) {
  if (argc > 1) return writeRandom(atoi(argv[1])), 0;
  const Shape closed = {6, 3, 2}, rough = {6, 3, 3, 15, 10}, full = {4, All}, bare = {9, 1, 3, 10};
  for (int level = 0; level <= 10; level++) write("level-" + std::to_string(level), {5, 3, 3, 4, 3}, level);
  for (auto [name, shape] : {std::pair<std::string, Shape>{"closed", closed}, {"non-manifold", rough}, {"positions", bare},
                             {"seamless", {6, 3, 2, 0, 0, false}}, {"boxy", {8, 3, 2, 0, 0, true, true}}, {"integers", full}}) {
    write(name + "-standard", shape, 7);
    write(name + "-valence", shape, 10, valence);
  }
  write("large", {24, 3}, 7);
  write("sequential-short-indices", {17, 1}, 0);
  write("sequential-coded-indices", full, 0, codedIndices);
  write("unquantised", {3, 3}, 7, [](auto &e, auto &) { for (int k : {Position, Normal, TexCoord}) e.SetAttributeQuantization(k, 0); });
  write("fine", closed, 10, [](auto &e, auto &) { for (int k : {Position, Normal, TexCoord}) e.SetAttributeQuantization(k, 18); });
  write("coarse", closed, 10, [](auto &e, auto &) { for (int k : {Position, Normal, TexCoord}) e.SetAttributeQuantization(k, 3); });
  write("uncoded", full, 7, [](auto &e, auto &) { e.SetUseBuiltInAttributeCompression(false); });
  for (auto [name, scheme] : {std::pair{"unpredicted", PREDICTION_NONE}, {"difference", PREDICTION_DIFFERENCE}})
    write(name, full, 7, [scheme = scheme](auto &e, auto &) { for (int k = 0; k < All; k++) e.SetAttributePredictionScheme(k, scheme); });
  write("metadata", {3, 1}, 7, [](auto &, Mesh &m) {
    auto root = std::make_unique<GeometryMetadata>();
    auto child = std::make_unique<Metadata>();
    child->AddEntryString("note", std::string(200, '.'));
    child->AddSubMetadata("grandchild", std::make_unique<Metadata>());
    root->AddSubMetadata("first", std::move(child));
    root->AddSubMetadata("second", std::make_unique<Metadata>());
    m.AddMetadata(std::move(root));
    auto named = std::make_unique<AttributeMetadata>();
    named->AddEntryString("name", "position");
    m.AddAttributeMetadata(Position, std::move(named));
  });
}
