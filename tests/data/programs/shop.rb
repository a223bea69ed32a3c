# Usage: ruby shop.rb ruby-prof|stackprof, which leaves a profile in the current folder.
def tax(rounds) = rounds.times.sum { |i| "item #{i}".size }
def buy = tax(150_000)
def sell = tax(50_000)
def shop = (buy; sell)

if ARGV[0] == "ruby-prof"
  require "ruby-prof"
  RubyProf::CallTreePrinter.new(RubyProf::Profile.profile { shop }).print(path: ".")
else
  require "stackprof"
  profile = StackProf.run(mode: :wall, interval: 200) { 10.times { shop } }
  File.open("callgrind.out.stackprof", "w") { |file| StackProf::Report.new(profile).print_callgrind(file) }
  puts profile[:samples]
end
