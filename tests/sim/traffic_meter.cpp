#include "sim/traffic_meter.h"

#include <set>
#include <span>

#include "device/vulkan/api.h"
#include "device/vulkan/vulkan_device.h"

namespace meniscus::test {
namespace {

using Words = std::vector<std::uint32_t>;

// From the SPIR-V specification.
enum Op : uint {
  opTypeVoid = 19,
  opTypeBool = 20,
  opTypeInt = 21,
  opTypeVector = 23,
  opTypeRuntimeArray = 29,
  opTypeStruct = 30,
  opTypePointer = 32,
  opTypeForwardPointer = 39,
  opConstant = 43,
  opFunction = 54,
  opVariable = 59,
  opLoad = 61,
  opStore = 62,
  opAccessChain = 65,
  opDecorate = 71,
  opMemberDecorate = 72,
  opCompositeConstruct = 80,
  opCompositeExtract = 81,
  opBitcast = 124,
  opIAdd = 128,
  opSelect = 169,
  opINotEqual = 171,
  opShiftRightLogical = 194,
  opBitwiseXor = 198,
  opBitwiseAnd = 199,
  opAtomicExchange = 229,
  opAtomicIAdd = 234,
  opAtomicXor = 242,
  opLabel = 248,
  opReturn = 253,
};
constexpr uint functionStorage = 7;
constexpr uint physicalStorage = 5349;
constexpr uint blockDecoration = 2;
constexpr uint strideDecoration = 6;
constexpr uint offsetDecoration = 35;
constexpr std::size_t headerWords = 5;

constexpr uint sectorBits = 5;
/// The table has a word for each sector's reads, then one for its writes, and then a count for each kernel.
constexpr uint sectors = 1 << 25;
constexpr uint mostKernels = 1024;

/// A sector's word holds the address of the header of the last dispatch that came to it.
class Instrumenter {
 public:
  Instrumenter(std::span<const std::uint32_t> code, const uint* table, uint kernel)
      : table_(splitWords(std::bit_cast<std::uint64_t>(table))),
        kernel_(kernel),
        nextId_(code[3]),
        head_(code.begin(), code.begin() + headerWords) {
    for (code = code.subspan(headerWords); !code.empty(); code = code.subspan(code[0] >> 16))
      take(code[0] & 0xffff, code.first(code[0] >> 16));
  }

  Words result() {
    head_[3] = nextId_;
    head_.insert(head_.end(), types_.begin(), types_.end());
    head_.insert(head_.end(), body_.begin(), body_.end());
    return head_;
  }

 private:
  static void put(Words& part, Op op, const Words& operands) {
    part.push_back(uint(operands.size() + 1) << 16 | op);
    part.insert(part.end(), operands.begin(), operands.end());
  }

  uint declare(Op op, Words operands) {
    operands.insert(operands.begin() + (op == opConstant ? 1 : 0), nextId_);
    put(types_, op, operands);
    return nextId_++;
  }

  uint constant(uint value) {
    uint& id = constants_[value];
    return id != 0 ? id : id = declare(opConstant, {word_, value});
  }

  uint emit(Op op, uint type, Words operands) {
    operands.insert(operands.begin(), {type, nextId_});
    put(body_, op, operands);
    return nextId_++;
  }

  void take(uint op, std::span<const std::uint32_t> words) {
    if (op == opTypeInt && words[3] == 0) word_ = words[1];
    if (op == opTypeBool) bool_ = words[1];
    if (op == opTypeVector && words[2] == word_ && words[3] == 2) address_ = words[1];
    if (op == opTypePointer && words[2] == physicalStorage) physical_.insert(words[1]);
    if (op == opAccessChain && physical_.contains(words[1])) physical_.insert(words[2]);

    const bool isAtomic = op >= opAtomicExchange && op <= opAtomicXor;
    if (op == opLoad || isAtomic) touch(words[3], 0, true);
    if (op == opStore || isAtomic) touch(words[isAtomic ? 3 : 1], sectors, true);
    if (op == opStore) touch(words[1], 0, false);  // The cache then has it.
    if (op == opReturn) atomic(opAtomicIAdd, constant(2 * sectors + kernel_), emit(opLoad, word_, {count_}));

    const bool isType = !types_.empty() || (op >= opTypeVoid && op <= opTypeForwardPointer);
    Words& part = op == opFunction || !body_.empty() ? body_ : isType ? types_ : head_;
    part.insert(part.end(), words.begin(), words.end());
    if (op == opLabel && count_ == 0) beginMain();
  }

  void beginMain() {
    const uint array = declare(opTypeRuntimeArray, {word_});
    const uint block = declare(opTypeStruct, {array});
    put(head_, opDecorate, {array, strideDecoration, 4});
    put(head_, opDecorate, {block, blockDecoration});
    put(head_, opMemberDecorate, {block, 0, offsetDecoration, 0});
    toTable_ = declare(opTypePointer, {physicalStorage, block});
    toWord_ = declare(opTypePointer, {physicalStorage, word_});
    count_ =
        emit(opVariable, declare(opTypePointer, {functionStorage, word_}), {functionStorage, constant(0)});
  }

  uint atomic(Op op, uint index, uint value) {
    const uint address = emit(opCompositeConstruct, address_, {constant(table_.x), constant(table_.y)});
    const uint place =
        emit(opAccessChain, toWord_, {emit(opBitcast, toTable_, {address}), constant(0), index});
    return emit(op, word_, {place, constant(1), constant(0), value});
  }

  void touch(uint pointer, uint firstWord, bool counts) {
    if (!physical_.contains(pointer)) return;
    const uint low = emit(opCompositeExtract, word_, {emit(opBitcast, address_, {pointer}), 0});
    if (header_ == 0) header_ = low;  // main.comp reads that first.
    const uint sector = emit(opShiftRightLogical, word_, {low, constant(sectorBits)});
    const uint index = emit(
        opIAdd, word_, {emit(opBitwiseAnd, word_, {sector, constant(sectors - 1)}), constant(firstWord)});
    // Sectors that share a word then count too often, and never too seldom.
    const uint stamp = emit(opBitwiseXor, word_, {emit(opIAdd, word_, {header_, constant(kernel_)}), sector});
    const uint isNew = emit(opINotEqual, bool_, {atomic(opAtomicExchange, index, stamp), stamp});
    if (!counts) return;
    const uint added = emit(opSelect, word_, {isNew, constant(1), constant(0)});
    put(body_, opStore, {count_, emit(opIAdd, word_, {emit(opLoad, word_, {count_}), added})});
  }

  uvec2 table_;
  uint kernel_;
  uint nextId_;
  Words head_;
  Words types_;
  Words body_;
  std::set<uint> physical_;  ///< Pointer types, and pointers of those types.
  std::map<uint, uint> constants_;
  uint word_ = 0;
  uint bool_ = 0;
  uint address_ = 0;
  uint toTable_ = 0;
  uint toWord_ = 0;
  uint count_ = 0;
  uint header_ = 0;
};

struct Hook {
  PFN_vkCreateShaderModule createModule;
  Words table = Words(2 * sectors + mostKernels);
  std::map<const std::uint32_t*, uint> numbers;  ///< Of the kernels, by their code.
};
std::optional<Hook> hook;  // Vulkan's functions have no other way to it.

}  // namespace

TrafficMeter::TrafficMeter() {
  listVulkanDevices();  // Loads the functions.
  hook = Hook{vkCreateShaderModule};
  vkCreateShaderModule = [](VkDevice device, const VkShaderModuleCreateInfo* given,
                            const VkAllocationCallbacks* allocator, VkShaderModule* module) {
    const uint number = hook->numbers.try_emplace(given->pCode, hook->numbers.size()).first->second;
    const Words code = Instrumenter({given->pCode, given->codeSize / 4}, hook->table.data(), number).result();
    VkShaderModuleCreateInfo changed = *given;
    changed.pCode = code.data();
    changed.codeSize = 4 * code.size();
    return hook->createModule(device, &changed, allocator, module);
  };
}

TrafficMeter::~TrafficMeter() {
  vkCreateShaderModule = hook->createModule;
  hook.reset();
}

std::map<std::string, double> TrafficMeter::measure(Device& device, const std::function<void()>& work) {
  device.finish();
  std::ranges::fill(hook->table, 0);
  std::vector<KernelRun> log;
  device.setLog(&log);
  work();
  device.finish();
  device.setLog(nullptr);

  std::map<const std::uint32_t*, std::string> names;
  for (const KernelRun& run : log) names[run.kernel->spirv().data()] = run.kernel->name;
  std::map<std::string, double> bytes;
  for (const auto& [code, number] : hook->numbers) {
    if (const uint count = hook->table[2 * sectors + number]; count > 0)
      bytes[names.contains(code) ? names[code] : "transfers"] += double(count) * (1 << sectorBits);
  }
  return bytes;
}

}  // namespace meniscus::test
