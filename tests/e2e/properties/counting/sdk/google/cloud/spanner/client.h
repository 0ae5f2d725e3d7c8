// A test double of the SDK's client. It has the SDK's names, so the built-in
// rules describe it. tracing.cc has the bodies, which record each call.
#pragma once

#include "google/cloud/status_or.h"
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace google::cloud::spanner {

class Database {
public:
  Database(std::string project_id, std::string instance_id,
           std::string database_id);
  std::string FullName() const;

private:
  std::string name_;
};

class Connection;
std::shared_ptr<Connection> MakeConnection(Database const &database);

class SqlStatement {
public:
  explicit SqlStatement(std::string sql);
  std::string const &sql() const;

private:
  std::string sql_;
};

struct Mutation {
  std::string key;
};
using Mutations = std::vector<Mutation>;

class Transaction {
private:
  friend class Client;
  friend Transaction MakeReadWriteTransaction();
  // The resource number. It is empty until the first statement.
  std::shared_ptr<std::string> id_;
};
Transaction MakeReadWriteTransaction();

class Row {
public:
  explicit Row(std::string value);
  template <class T> StatusOr<T> get(std::size_t /*column*/) const {
    return value_;
  }

private:
  std::string value_;
};

class RowStreamIterator {
public:
  explicit RowStreamIterator(StatusOr<Row> *row);
  StatusOr<Row> &operator*();
  RowStreamIterator &operator++();
  friend bool operator!=(RowStreamIterator const &left,
                         RowStreamIterator const &right);

private:
  StatusOr<Row> *row_;
};

class RowStream {
public:
  RowStream();
  RowStream(RowStream const &) = delete;
  ~RowStream();
  RowStreamIterator begin();
  RowStreamIterator end();

private:
  std::vector<StatusOr<Row>> rows_;
};

struct DmlResult {};
struct CommitResult {};

class Client {
public:
  explicit Client(std::shared_ptr<Connection> connection);
  Client(Client const &) = default;
  Client(Client &&) = default;
  Client &operator=(Client const &) = default;
  Client &operator=(Client &&) = default;
  ~Client();

  RowStream ExecuteQuery(SqlStatement statement);
  StatusOr<DmlResult> ExecuteDml(Transaction transaction,
                                 SqlStatement statement);
  StatusOr<DmlResult> ExecutePartitionedDml(SqlStatement statement);
  StatusOr<CommitResult> Commit(Transaction transaction, Mutations mutations);
  StatusOr<CommitResult>
  Commit(std::function<StatusOr<Mutations>(Transaction)> const &mutator);
  Status Rollback(Transaction transaction);

private:
  std::shared_ptr<Connection> connection_;
};

} // namespace google::cloud::spanner
