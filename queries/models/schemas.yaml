# Base classes whose subclasses check the fields that they are given.
packages: pydantic, sqlalchemy, msgspec

checks:
  schema: pydantic.{BaseModel, RootModel}, sqlalchemy.SQLModel, msgspec.convert
