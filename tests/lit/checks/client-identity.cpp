// Two clients are the same if they are copies of one, or if one key selects them.
// RUN: %verify %s %t
#include "prelude.h"

using Body = std::function<Attempt(spanner::Transaction)>;
using Txn = spanner::Transaction const&;

class Tenants {
 public:
  void ByGetter(std::string const& tenant, std::string const& other) {
    Find(tenant).Commit([&](Txn) -> Attempt {
      Audit(tenant);  // expect: nested-transaction
      Audit(other);
      return spanner::Mutations{};
    });
  }
  void ByLazyGetter(std::string const& tenant, std::string const& other) {
    FindOrConnect(tenant).Commit([&](Txn) -> Attempt {
      FindOrConnect(other).Commit(spanner::Mutations{});
      FindOrConnect(tenant).Commit(spanner::Mutations{});  // expect: nested-transaction
      return spanner::Mutations{};
    });
  }
  void ByKey(std::string const& tenant, std::string const& other) {
    clients_.at(tenant).Commit([&](Txn) -> Attempt {
      clients_.at(tenant).Commit(spanner::Mutations{});  // expect: nested-transaction
      clients_.at(other).Commit(spanner::Mutations{});
      return spanner::Mutations{};
    });
  }
  void ByIndex() {
    for (std::size_t index = 0; index + 1 < shards_.size(); ++index)
      shards_[index].Commit([&](Txn) -> Attempt {
        shards_[index].Commit(spanner::Mutations{});  // expect: nested-transaction
        shards_[index + 1].Commit(spanner::Mutations{});
        return spanner::Mutations{};
      });
  }

 private:
  void Audit(std::string const& tenant) { Find(tenant).Commit(spanner::Mutations{}); }
  spanner::Client Find(std::string const& tenant) { return spanner::Client(connections_.find(tenant)->second); }
  spanner::Client FindOrConnect(std::string const& tenant) {
    auto& connection = connections_[tenant];
    if (!connection) connection = spanner::MakeConnection(spanner::Database("p", "i", tenant));
    return spanner::Client(connection);
  }
  std::map<std::string, std::shared_ptr<spanner::Connection>> connections_;
  std::map<std::string, spanner::Client> clients_;
  std::vector<spanner::Client> shards_;
};

class Repository {
 public:
  explicit Repository(spanner::Client client) : client_(std::move(client)) {}
  void Transact(Body const& body) { client_.Commit(body); }
  void Save() { client_.Commit(spanner::Mutations{}); }

 private:
  spanner::Client client_;
};

class Billing {
 public:
  Billing(spanner::Client const& client, spanner::Client const& other)
      : orders_(client), invoices_(std::make_unique<Repository>(client)), archive_(other) {}
  void Charge() {
    orders_.Transact([this](Txn) -> Attempt {
      invoices_->Save();  // expect: nested-transaction
      archive_.Save();
      return spanner::Mutations{};
    });
  }

 private:
  Repository orders_;
  std::unique_ptr<Repository> invoices_;
  Repository archive_;
};

// The repositories are injected, and the pimpl hides them.
class Shop {
 public:
  Shop(Repository& orders, Repository& stock, Repository& reports);
  void Sell();

 private:
  struct Impl;
  std::shared_ptr<Impl> impl_;
};
struct Shop::Impl {
  Repository &orders, &stock, &reports;
};
Shop::Shop(Repository& orders, Repository& stock, Repository& reports) : impl_(new Impl{orders, stock, reports}) {}
void Shop::Sell() {
  impl_->orders.Transact([this](Txn) -> Attempt {
    impl_->stock.Save();  // expect: nested-transaction
    impl_->reports.Save();
    return spanner::Mutations{};
  });
}

void Copy(Repository& source, Repository& target) {
  source.Transact([&](Txn) -> Attempt {
    target.Save();
    return spanner::Mutations{};
  });
}

void Serve(std::function<void()> handler);
int main() {
  auto connection = spanner::MakeConnection(DB);
  Repository orders{spanner::Client(connection)}, stock{spanner::Client(connection)};
  Repository reports{spanner::Client(spanner::MakeConnection(spanner::Database("p", "i", "reports")))};
  Shop shop(orders, stock, reports);
  Serve([&] { shop.Sell(); });
}
