fdescribe 'cart' do # want: focused-test
  it 'sums', focus: true do # want: focused-test
  end
end
