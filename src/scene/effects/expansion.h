#pragma once

#include <deque>
#include <set>
#include "scene/effects/copies.h"
#include "scene/effects/parameters.h"
#include "scene/scene.h"
#include "scene/scene_source.h"

namespace plume {

class AssetCache;
struct LinkCache;

/// Expands a scene's `effects`, at any depth, into its own lists, and remembers where each item was written.
class EffectExpansion {
public:
    /// `root` is the JSON of `scene`, which has been linked. All arguments must outlive this.
    EffectExpansion(Scene& scene, const JsonNode& root, AssetCache& assets, LinkCache& links, DiagnosticReport& report)
        : scene_(scene), root_(root), assets_(assets), links_(links), report_(report) {}

    /// `file` is the scene's own, or empty if it is bundled.
    void expand(const std::filesystem::path& file);

    /// Reports diagnostics whose paths are in the expanded scene, each in the file that its item came from.
    void report(const Diagnostics& diagnostics) const;

    /// In the order of their first use. Bundled scenes are left out.
    const std::vector<std::filesystem::path>& used_files() const { return used_files_; }

private:
    /// One use of one file. The outermost scene has one too.
    struct Use {
        const Use* user = nullptr;
        std::string identity;  ///< The canonical path, or the bundled name.
        std::string text;
        SourceFile file;
        JsonNode root;
        Parameters parameters;
        EffectCopies copies;
        std::string chain;
        InstanceInfo instance;
    };
    /// The items that one use added to one of the scene's lists.
    struct Span {
        const Use* use;
        std::string_view list;
        size_t first;
        size_t count;
    };
    /// The emitters and forces of one use, and the scene's time at which their clock starts.
    struct LocalClock {
        size_t first_emitter, end_emitter, first_force, end_force;
        double start;
    };

    void expand_all(std::vector<Effect>& effects, const Use& user, const JsonNode& user_root);
    void expand_one(Effect& effect, const Use& user, const JsonNode& entry, const std::string& path);
    Use* open(const Effect& effect, const Use& user, const JsonNode& entry, const std::string& path);
    std::optional<Scene> read(const Effect& effect, Use& use);
    void append(Scene& part, const Use& use, double clock_start);
    std::vector<std::string> receivers_in(const std::string& scope) const;
    void expand_filter(EmitterFilter& filter) const;
    void start_clocks();

    Scene& scene_;
    const JsonNode& root_;
    AssetCache& assets_;
    LinkCache& links_;
    DiagnosticReport& report_;
    std::deque<Use> uses_;          ///< Locations point into them, so they never move.
    std::set<std::string> scopes_;  ///< The scoped name of each effect.
    std::vector<Span> spans_;
    std::vector<LocalClock> clocks_;
    std::vector<std::filesystem::path> used_files_;
    bool is_too_large_ = false;
};

}  // namespace plume
